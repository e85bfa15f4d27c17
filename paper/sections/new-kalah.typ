#import "../data.typ": *
#import "../format.typ": *

#let outcomes = rows(kalah, "outcomes")
#let size(row) = row.pits + "x" + row.seeds
#let outcome(margin) = if int(margin) > 0 { "win" } else if int(margin) < 0 { "loss" } else { "draw" }
#let solved(name) = outcomes.filter(row => row.at(name) != "")
#let differs(row, name) = outcome(row.at(name)) != outcome(row.margin)
#let (other, simple) = ("margin_capture_nonempty", "margin_simple_kalah")
#let changed = solved(other).filter(row => differs(row, other))
#let decisive = solved(simple).filter(row => row.at(simple) != "0")
#let seeds = distinct(outcomes, "seeds")
#let detection = rows(kalah, "detection")
#let by-share = detection.sorted(key: row => float(row.share_detected))
#let detected(row) = [#fixed(100 * float(row.share_detected), 1)% in #row.size]
#let in-kalah = rows(kalah, "theorem-in-kalah")
#let routes = (("margin", ""), (other, "_capture_nonempty"), (simple, "_simple_kalah")).map(((name, rule)) => {
  column(solved(name), "confirmed_by" + rule)
}).flatten()
#let largest(name) = read-rows("/results/largest/" + kalah + "/" + name + ".csv")
#let earlier = only(largest("verdicts"), table: "margins", cell: "6x6")
#let (ours, nonempty) = ("", ",capture=nonempty").map(rule => only(largest("jobs"), game: "kalah:6x6" + rule))
#let cost(job) = [#number(calc.round(int(job.nodes) / 1000000)) million nodes in #calc.round(int(job.seconds) / 60) CPU minutes]

== Kalah under three rules <kalah-rules>

The slides capture a last seed even if the opposite pit is empty. Under another common rule it stays
where it is. Of the #solved(other).len() boards that we solved under both rules, the outcome changes on
#spelt(changed.len()): #listed(changed.map(row => {
  [#size(row), from a #outcome(row.margin) to a #outcome(row.at(other))]
})) (@margins). The slides give no values for Simple-Kalah. It is drawn on
#(solved(simple).len() - decisive.len()) of the #solved(simple).len() boards that we solved, and
#backed(every(decisive, row => int(row.at(simple)) > 0))[the first player wins the others,]
#listed(decisive.map(size)). #backed("" not in routes)[A second search proves each of the #routes.len() margins again:] one that knows
only the rules for #routes.filter(route => route == "plain alpha-beta").len() of them, and for the rest our solver with a smaller
database and another move order.

#backed(int(ours.value) > 0)[The slides' open cell, 6x6, is a win for the first player,] by #ours.value seeds, and pit
#ours.best_move is a best move. The largest profile solves it as a job of #number(ours.shards) shards, from the solver's own guess.
It visited #cost(ours), besides building its endgame database.
#backed(earlier.verdict == "match")[The value agrees with Rawlings's of 2015,] which we have at
second hand. With no capture opposite an empty pit the margin is #signed(nonempty.value), after #cost(nonempty).
#backed(nonempty.value == "4")[Rawlings's bound for that rule, at least +4, is therefore exact.] We found no report of an upper bound.

#figure(
  ruled(
    columns: (auto,) + ((1.6fr,) + (1fr,) * (seeds.len() - 1)) * 3,
    groups: ([], ..([Kalah, the slides' rule], [No capture opposite an empty pit], [Simple-Kalah]).map(title => {
      group(seeds.len(), title)
    })),
    ([Pits], ..seeds * 3).map(emph),
    distinct(outcomes, "pits").map(pits => {
      let margin(name, seeds) = {
        let row = where(solved(name), pits: pits, seeds: seeds).at(0, default: none)
        if row == none { return [·] }
        let printed = signed(row.at(name))
        if name == other and differs(row, name) { strong(printed) } else { printed }
      }
      (emph(pits), ..("margin", other, simple).map(name => seeds.map(margin.with(name))))
    }),
  ),
  caption: [The first player's margin in Kalah and under two other rules (ours), by pits a side
    (down) and seeds a pit (across). Bold marks an outcome that the capture rule changes, and a dot
    a board that the full profile does not run. #source("outcomes.csv")],
) <margins>

The theorem's condition is sufficient but not necessary. In #detection.len() small games of Simple-Kalah
we took every reachable position in which no store yet holds a majority, from each player's side.
The share of won positions that the theorem detects runs from #detected(by-share.last()) down to
#detected(by-share.first()) (@detection).
#backed(detection.windows(2).all(((fewer, more)) => {
  fewer.size.first() != more.size.first() or float(fewer.share_detected) > float(more.share_detected)
}))[At each width it falls as the pits fill.]

#figure(
  drawing(kalah, "detection", width: 55%),
  caption: [Ours: the won positions of Simple-Kalah that the theorem detects, and that the right
    strategy wins. #source("detection.svg")],
) <detection>

The slides hope that the condition is of some use in Kalah itself.
#backed(total(in-kalah, "not_won") > 0)[There it guarantees nothing,] since a capture can take seeds
that the bound has counted. In the same games with Kalah's rules,
#number(total(in-kalah, "condition_holds")) positions meet it. In
#number(total(in-kalah, "right_does_not_win")) of them the right strategy can be kept from winning,
and in #number(total(in-kalah, "not_won")), or
#percent(total(in-kalah, "not_won") / total(in-kalah, "condition_holds")), no strategy wins.

#let choices = rows(kalah, "rule-choices")
#let has(row, rule) = rule in row.rules
#let (broken, kept) = (true, false).map(is-broken => {
  choices.filter(row => (has(row, "capture") or has(row, "sweep")) == is-broken)
})

Simple-Kalah keeps one of Kalah's four rules, the sowing. We tried all eight choices of the other three: the extra turn, the
capture, and the sweep that ends the game when either row is empty.
#backed(every(kept, row => row.bound_fails == "0"))[The bound survives the extra turn,] in all of
#number(total(kept.filter(row => has(row, "extra")), "positions")) positions of #spelt(distinct(choices, "size").len()) small boards.
#backed(every(broken, row => row.bound_fails != "0"))[The capture and the sweep each break it on every one of them] (@rule-choices).

#figure(
  drawing(kalah, "rule-choices"),
  caption: [Ours: how often the right strategy stores less than the bound, under each choice of rules.
    #source("rule-choices.csv")],
) <rule-choices>
