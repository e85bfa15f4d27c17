#import "../data.typ": *
#import "../format.typ": *

// Self-play and the conjecture differ too, but they are not errors: each has its own section.
#let errata = (hex, misere, voronoi, kalah).map(paper => verdicts(paper, verdict: "differs")).join()
#let errata = errata.filter(row => row.paper != misere or row.table not in ("section 5", "section 7"))
#let othello(cell) = only(verdicts(misere), table: "table 3", cell: cell)
#let (normal, reversed) = ("normal", "misere").map(rule => {
  ("winner", "discs", "sigma").map(name => (name, othello(rule + " " + name))).to-dict()
})
#let boards = rows(hex, "winners", play: "normal")
#let lost = where(boards, winner: "second")
#let strongly-solved = rows(misere, "by-board-size", rule: "normal", value: -1, method: "strong solve")
#let also-lost = column(strongly-solved, "game").filter(game => game.starts-with("hex:"))
#let drawn = only(rows(voronoi, "centre").filter(row => int(row.centre) >= 0))
#let lineless = errata.filter(row => row.paper == misere and row.table != "table 3")
#let explained = (
  ..lineless,
  ..(normal, reversed).map(rule => (rule.winner, rule.sigma)).join(),
  only(errata, paper: hex),
  only(errata, paper: voronoi),
)

= Errata <errata>

#backed(errata.all(row => row in explained) and explained.all(row => row in errata))[@errata-table
  lists every exact figure or claim that differs,] apart from the misère conjecture (@conjecture).

#figure(
  ruled(
    labels: 5,
    ([Study], [Where], [Figure or claim], [Published], [Ours]),
    errata.map(row => (cited(row.paper), ..(row.table, row.cell, row.published, row.computed).map(prose))),
  ),
  caption: [The errata. #source("verdicts.csv")],
  placement: none,
) <errata-table>

*No optimal line gives #spelt(lineless.len()) of the measures of tic-tac-toe and Hex.*
#backed(every(lineless, row => "none of the" in row.note))[We tried every line (@measures).] Our figure in
the table is that of the line that takes the first optimal move in cell order. The paper may follow
a line or a definition that it does not state.

*Othello's winners are exchanged.* The paper's table contradicts itself.
#backed(all-match((normal.discs, reversed.discs)))[Its disc counts are right:]
#normal.discs.published is a win for the #normal.winner.computed player in normal play, and
#reversed.discs.published a win for the #reversed.winner.computed in misère. It names the other
player each time.

*Othello's two $sigma$ do not follow from the definition.* (We restore a sum over plies that the
printed formula leaves out.) No tie-break explains them, as all optimal lines give the same
figure (@measure-table).
#backed(normal.sigma.published.clusters().sorted() == fixed(normal.sigma.computed, 3).clusters().sorted())[
  The published #normal.sigma.published has the digits of our #fixed(normal.sigma.computed, 3) in
  another order, and looks like a misprint.] We have no explanation for #reversed.sigma.published
against our #fixed(reversed.sigma.computed, 3). #backed(all-match(verdicts(misere, table: "section 4.3")))[
  The paper's conclusion, that misère has the smaller $sigma$, stands.]

*The first player does not win every Hex board.* The paper defines $m times n$ boards, and its
closing remark makes no exception for them, though it calls the board a rhombus and may have squares
in mind. #backed(every(boards.filter(row => row.rows == row.columns), row => row.winner == "first"))[On
  squares the remark holds.]
#backed(lost == boards.filter(row => int(row.rows) > int(row.columns)))[Of the #boards.len() boards
  up to #board(boards.last()), the second player wins exactly the #lost.len() on which the first
  player's edges are the farther apart] (@winners). Our solver proves those by a pairing strategy, and a solve
of every position, which knows nothing of pairings, agrees on
#backed(also-lost.len() > 0, listed(also-lost.map(game => game.trim("hex:")))).

#figure(
  drawing(hex, "winners"),
  caption: [The winner of each Hex board. The first player joins the top and bottom rows.
    #source("winners.svg")],
) <winners>

*The centre of a Voronoi grid does not always lose.* The slides state it for two rounds on odd × odd
grids, with no least size. #backed(drawn.centre == "0")[On #board(drawn) it draws, and that is the
  only exception among the grids that we tried.] The grid is smaller than any in their table.
