#import "../data.typ": *
#import "../format.typ": *

#let orders = rows(misere, "conjecture")
#let sampled = rows(misere, "random-optimal-play")
#let measured = rows(misere, "by-board-size")
#let family(name) = where(orders, family: name)
// The boards of a family whose order is not that of the paper's board, which comes first.
#let reversals(name, measure) = {
  let smaller(row) = row.at("smaller_" + measure)
  column(family(name).filter(row => smaller(row) != smaller(family(name).first())), "board")
}
#let keeps-both(name) = reversals(name, "P") == () and reversals(name, "sigma") == ()
#let sampled-order(game) = column(where(sampled, game: game), "smaller")
#let sampled-hex = distinct(sampled, "game").filter(game => game.starts-with("hex:"))
#let size(game) = game.find(regex("\d+x\d+"))
#let squares = sampled-hex.filter(game => size(game).split("x").dedup().len() == 1)
#let sampled-reversals = sampled-hex.filter(game => sampled-order(game) == sampled-order(squares.first()).rev())
#let refuting = sampled-reversals.map(size).filter(board => {
  ("P", "sigma").all(measure => board in reversals("Hex", measure))
})
#let both-rules = measured.chunks(2)
#let overlap((normal, reversed), measure) = {
  let ends(end) = (normal, reversed).map(row => float(row.at(measure + end)))
  calc.max(..ends("_least")) < calc.min(..ends("_greatest"))
}
#let is-othello(rules) = rules.first().game.starts-with("othello")
#let barred = family("Hex").filter(row => "n.c." in row.board).last()
#let endgames = rows(misere, "othello-6x6-endgames")
#let sigma-gaps = where(endgames, measure: "sigma")
#let most-lines = calc.max(..column(measured, "optimal_lines").map(int))
#let othello = family("Othello").last()
#let whole(measure, rule) = only(rows(misere, "othello-6x6"), measure: measure, rule: rule)
#let apart(measure, low, high) = float(whole(measure, low).greatest) < float(whole(measure, high).least)
#let means(measure) = ("normal", "misere").map(rule => fixed(whole(measure, rule).mean, 2)).join(" against ")

== Misère against normal play on larger boards <conjecture>

Osuga and others conjecture that whichever rule has the smaller $P$ or $sigma$ on their boards has
it on larger ones too. We measured #(orders.len() - distinct(orders, "family").len()) larger games
under both rules, exactly, over as many as #number(most-lines) optimal lines (@by-size).
#backed(every(measured, row => row.confirmed_by != ""))[A second solver
  confirms the values of the moves along one line of each.] Our answer is that the conjecture holds
for Othello's $sigma$ as far as we can see, and otherwise depends on the board and on how lines
are weighted.

- *Othello.* #backed(keeps-both("Othello"))[Both orders persist on #othello.board,] where $sigma$ is
  #fixed(othello.sigma_normal, 2) in normal play and #fixed(othello.sigma_misere, 2) in misère.
  #backed(every(both-rules.filter(is-othello), rules => not overlap(rules, "sigma")))[The order of
    $sigma$ holds whichever lines are followed.] On #size(endgames.first().game) we measured
  #whole("P", "normal").sampled_lines random optimal lines of each rule.
  #backed(apart("P", "normal", "misere") and apart("sigma", "misere", "normal"))[Both orders hold on all of
    them:] normal play against misère has a mean $P$ of #means("P"), and $sigma$ of #means("sigma").
  We also measured what is
  left of the game after #endgames.first().openings random openings of
  #distinct(endgames, "opening_plies").rev().join(" or ") plies.
  #backed(every(sigma-gaps, row => float(row.high) < 0))[Misère again has the smaller $sigma$,] by
  #span(sigma-gaps.map(row => -float(row.difference)), format: gap => fixed(gap, 2)),
  #backed(every(where(endgames, measure: "P"), row => float(row.low) < 0 and 0 < float(row.high)))[and
    that sample shows no order of $P$.]
- *m,n,k games.* #backed(keeps-both("m-n-k"))[Both orders persist in the mean over all lines.] If each
  optimal move is equally likely instead, which favours short lines,
  #backed(sampled-order("mnk:4x4,k=3") == sampled-order("mnk:3x3,k=3").rev())[both are reversed on
    4x4 with $k = 3$] (#number(sampled.first().lines) sampled lines).
- *Hex.* In the mean over all lines, the order of $P$ is reversed on #listed(reversals("Hex", "P")),
  and that of $sigma$ on #listed(reversals("Hex", "sigma")).
  #backed(barred.board not in reversals("Hex", "P") + reversals("Hex", "sigma"))[The closest match to
    the paper's game, #size(barred.board) with the centre barred at first, keeps both.]
  #backed(every(squares, game => sampled-order(game) == sampled-order(squares.first())))[With
    equally likely moves, both orders persist on the squares
    #listed(squares.slice(1).map(size).dedup()).]
  #backed(refuting != ())[On #listed(refuting) both are reversed under either weighting, which refutes the conjecture.]

#backed(every(both-rules.filter(rules => not is-othello(rules)), rules => {
  overlap(rules, "P") and overlap(rules, "sigma")
}))[Outside Othello the ranges of the two rules overlap on every board, so a comparison of one line
  with one line can come out either way.]

#figure(
  drawing(misere, "by-board-size"),
  caption: [Ours: the mean and range of $P$ and $sigma$ over all optimal lines. On the boards marked
    n.c. the first move may not be the centre. #source("by-board-size.svg")],
) <by-size>
