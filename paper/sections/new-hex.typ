#import "../data.typ": *
#import "../format.typ": *

#let openings = rows(hex, "openings", play: "misère")
#let largest = where(openings, board: openings.last().board)
#let losing = where(largest, value: -1)
#let seconds = column(rows(hex, "jobs"), "seconds").map(float).sum()

== The openings of misère Hex

On #largest.first().board, all but #spelt(losing.len()) of the #largest.len() openings win in misère play:
#listed(column(losing, "move")) lose (@misere-openings). Solving them took #calc.round(seconds) CPU seconds. Young and Hayward
solved this board in 2016; we have not compared our map with theirs.

#figure(
  drawing(hex, "openings-misere", width: 80%),
  caption: [Ours: the value of each first move in misère Hex. #source("openings-misere.svg")],
) <misere-openings>
