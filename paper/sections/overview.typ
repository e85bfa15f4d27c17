#import "../data.typ": *
#import "../format.typ": *

// The file at the top has each cell from the largest profile that ran it.
#let all = read-rows("/results/full/verdicts.csv")
#let count(rows, verdict) = where(rows, verdict: verdict).len()
#let kinds = ("match", "consistent", "inconclusive", "differs", "not-run")
#let patterns = rows(voronoi, "patterns").filter(row => "slides" in row.pattern)
#let open = verdicts(misere, table: "section 7").filter(row => row.computed.starts-with("depends"))

#pad(x: 1.2cm, y: 0.6em, text(size: 10pt)[
  *Abstract.* We recompute five studies of Hex, misère play, the Voronoi game, Kalah and Chu Shogi,
  and give a verdict on each of #all.len() published figures and claims. Of these,
  #count(all, "match") match, #count(all, "consistent") are consistent with choices or samples that
  a study leaves open, #count(all, "differs") differ and
  #(count(all, "inconclusive") + count(all, "not-run")) could not be judged. Self-play accounts for #count(verdicts(shogi), "differs") of the differences, which need
  not be errors; #backed(every(rows(shogi, "conclusions", player: "recaptures"), row => row.outcome == "holds"))[that
    study's conclusions hold all the same.] The other differences come from exact computation, and
  we give the evidence for each. We then go beyond the studies. A pattern of draws in the two-round Voronoi game first fails on
  #only(patterns, rounds: 2).smallest.
  #backed(open.len() > 0)[Whether a conjectured order of normal and misère play holds on larger
    boards depends on how optimal lines are weighted.]
  #backed(total(rows(kalah, "theorem-in-kalah"), "not_won") > 0)[A winning condition for
    Simple-Kalah does not carry over to Kalah.]
])

= Introduction

When a study of a board game comes without its program, a reader cannot tell
a misprint from a finding, or a property of the game from a property of the program. We rebuilt
five such studies in one workspace, Plyscope, from the rules up, and compared its output with theirs
cell by cell. @overview counts the verdicts.

#let subjects = (
  (hex): ([Shishido], [Zermelo's theorem and Hex]),
  (misere): ([Osuga and others], [Normal and misère games]),
  (voronoi): ([Voronoi slides], [The Voronoi game on grids]),
  (kalah): ([Kalah slides], [Kalah and Simple-Kalah]),
  (shogi): ([Sasaki], [The special rules of Chu Shogi]),
)
#let counts(rows) = kinds.map(kind => str(count(rows, kind)))
#figure(
  ruled(
    labels: 2,
    ([Study], [Subject], [Match], [Consistent], [Inconclusive], [Differs], [Not run]),
    papers.map(paper => {
      let (name, subject) = subjects.at(paper)
      ([#name #cited(paper)], subject, ..counts(where(all, paper: paper)))
    }) + (table.hline(stroke: 0.3pt + gray), [All], [], ..counts(all)),
  ),
  caption: [The verdicts on every published figure and claim. #source("verdicts.csv")],
  placement: none,
) <overview>

@verdicts goes through the studies, @errata lists what we believe to be their errors, and @new has
our own results. The report reads its tables, figures and numbers from `results/` when it is built,
and the build stops if the data no longer support a sentence. A caption ends with the name of its
file in the study's folder under `results/full/`. These commands recompute those folders and this text:

#pad(left: 1.5em)[
  ```
  cargo run --bin reproduce-tables -- --profile full
  cargo run --bin reproduce-tables -- --profile largest \
      --only simple-kalah --threads 1
  cargo run -- run experiments/studies/misere-conjecture.toml \
      --out results/full/misere-conjecture
  scripts/build-paper
  ```
]
