#import "../data.typ": *
#import "../format.typ": *

#let largest(play) = {
  let openings = rows(hex, "openings", play: play)
  where(openings, board: openings.last().board)
}
#let (normal, reverse) = ("normal", "misère").map(largest)
#let losing = where(reverse, value: -1)
#let jobs(openings, option) = rows(hex, "jobs", game: "hex:" + openings.first().board + option)
#let seconds(jobs) = column(jobs, "seconds").map(float).sum()

== The openings of Hex

On #normal.first().board, #where(normal, value: 1).len() of the #normal.len() openings win (@hex-openings). Solving them
took #calc.round(seconds(jobs(normal, "")) / 60) CPU minutes. Henderson, Arneson and Hayward solved this
board in 2009, and a test compares our map with the one that their program's authors give.

In misère play on #reverse.first().board, all but #spelt(losing.len()) of the #reverse.len() openings win:
#listed(column(losing, "move")) lose (@misere-openings). Solving them took #calc.round(seconds(jobs(reverse, ",misere"))) CPU
seconds. Young and Hayward solved this board in 2016; we have not compared our map with theirs.

#figure(
  drawing(hex, "openings-8x8", width: 55%),
  caption: [Ours: the value of each first move in Hex. #source("openings-8x8.svg")],
) <hex-openings>

#figure(
  drawing(hex, "openings-misere", width: 80%),
  caption: [Ours: the value of each first move in misère Hex. #source("openings-misere.svg")],
) <misere-openings>
