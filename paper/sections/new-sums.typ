#import "../data.typ": *
#import "../format.typ": *

#let cells = read-rows("/results/open-cells.csv")
#let family(row) = {
  let name = (clobber: "Clobber", nogo: "NoGo").at(row.game.split(":").first())
  if row.game.ends-with(",impartial") { "Impartial " + name } else { name }
}
#let size(row) = row.game.split(":").last().split(",").first()
#let found(row) = if row.measure == "nim_value" { row.result } else if row.result == "1" { "win" } else { "loss" }
#let confirmed = cells.filter(row => row.second_route != "")

== Games that fall apart

The tables of the solver MCGS, as far as we read them, leave #cells.len() boards open that we have settled (@open-cells).
Each was solved from its rules file as a sum of independent regions. For #confirmed.len() of them the canonical form,
found by other arithmetic, gives the same nim-value. The rest have no second route.

#figure(
  ruled(
    columns: (auto, 1fr, auto),
    labels: 2,
    ([Game], [Boards], [CPU seconds]),
    cells.map(family).dedup().map(name => {
      let own = cells.filter(row => family(row) == name)
      (name, own.map(row => box[#size(row): #found(row)]).join(", "), fixed(own.map(row => float(row.seconds)).sum(), 1))
    }),
  ),
  caption: [Ours: nim-values, and in Clobber the result for the player of the corners, who begins.
    #source("results/open-cells.csv")],
  placement: none,
) <open-cells>
