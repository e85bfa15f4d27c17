#import "../data.typ": *
#import "../format.typ": *

#let cells = rows("misere-conjecture", "results")
#let boards = distinct(cells, "board")
#let family(board) = board.split(":").first()
#let size(board) = board.split(":").last().replace(",k=", ", k = ")
#let smaller(board, measure) = {
  let (normal, reversed) = ("false", "true").map(rule => {
    float(only(cells, board: board, misere: rule, measure: measure).value)
  })
  if normal < reversed { "normal" } else { "misère" }
}
#let order(board) = ("P", "sigma").map(smaller.with(board))
// The boards of each game, the smallest first.
#let games = boards.map(family).dedup().map(name => boards.filter(board => family(board) == name))
#let larger(game, keeps) = game.slice(1).filter(board => (order(board) == order(game.first())) == keeps)
#let failing = games.filter(game => larger(game, false) != ())

== The same conjecture on other games

We also measured #boards.len() boards of #spelt(games.len()) games that the study does not have, by the mean over all optimal
lines. #backed(failing.len() > games.len() / 2)[Most do not keep their order:] in #spelt(failing.len()) of them it changes on
some larger board (@file-games).

#figure(
  ruled(
    labels: 6,
    ([Game], [Smallest], [Smaller $P$], [Smaller $sigma$], [Both kept on], [Not on]),
    games.map(game => (
      family(game.first()),
      size(game.first()),
      ..order(game.first()),
      ..(true, false).map(keeps => [#larger(game, keeps).map(size).join("; ")]),
    )),
  ),
  caption: [Ours: the rule with the smaller measure, in games from rules files. #source("misere-conjecture/results.csv")],
  placement: none,
) <file-games>
