// The replication report. Build it with scripts/build-paper.

#import "data.typ": *

#let title = "Five studies of board games, recomputed"
#let author = "The Plyscope developers"
#let versions = papers.map(paper => record(paper).version).dedup()
#let short(commit) = raw(commit.slice(0, 7))
#let commits = papers.map(paper => short(record(paper).commit)).dedup()
#assert(papers.all(paper => record(paper).profile == "full"), message: "needs the full profile")

#set document(title: title, author: author, date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.3cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 11pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.58em, spacing: 0.95em)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.4em, below: 0.8em)
#show raw: set text(size: 1.02em)

#set table(stroke: none, inset: (x: 5pt, y: 2.8pt))
#show table: set text(size: 9pt, number-width: "tabular")
#show table: set par(justify: false)
#set figure(placement: auto, gap: 0.7em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: set text(size: 9.5pt)
#show figure.caption: caption => box(align(left, caption))
#show figure.where(placement: none): set block(spacing: 1.4em)

// Results spell a board as 4x3, and the report as 4×3. A name such as 6x6-solver stays as it is.
#show regex("\b\d+x\d+\b-?"): size => if size.text.ends-with("-") { size } else {
  size.text.replace("x", "×")
}

#align(center)[
  #text(size: 19pt, title)
  #v(-0.6em)
  #text(size: 12pt)[A replication report]

  #author \
  #text(size: 9pt)[From the results of Plyscope #versions.join(", ", last: " and ") at commit
    #commits.join(", ", last: " and "), and for Kalah 6x6 at #short(json("/results/largest/manifest.json").commit)]
]

#include "sections/overview.typ"
#include "sections/method.typ"

= Verdicts <verdicts>
#include "sections/hex.typ"
#include "sections/misere.typ"
#include "sections/voronoi.typ"
#include "sections/kalah.typ"
#include "sections/shogi.typ"

#include "sections/errata.typ"

= New results <new>
The results in this section are ours: the five studies do not claim them. We have not searched the
wider literature for earlier reports, and name those that we know.
#include "sections/new-voronoi.typ"
#include "sections/new-misere.typ"
#include "sections/new-file-games.typ"
#include "sections/new-hex.typ"
#include "sections/new-kalah.typ"
#include "sections/new-shogi.typ"
#include "sections/new-sums.typ"

#include "sections/speed.typ"
#include "sections/limits.typ"
#include "sections/sources.typ"
