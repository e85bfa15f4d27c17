#import "../data.typ": *
#import "../format.typ": *

#let open = only(verdicts(kalah), verdict: "not-run")
#let cells = rows(shogi, "table-2")
#let othello = rows(misere, "conjecture", family: "Othello").last()

= Limits

- *Kalah #open.cell rests on one search of ours for each rule.* Its only check is the earlier report. Misère Hex on 6x6 has
  no second route either.
- *Checks are finite.* A claim that matches held on the cases that we name, and the patterns of
  @new may fail on the next board, as the slides' pattern did.
- *Self-play measures a player as well as a game.* Ours follows the paper's description, with our own
  choices where it is silent. Our smallest cell has #least(cells, "games") games.
- *The player of recaptures was chosen for its fit.* Its agreement on the small variants is therefore
  flattering. That on Chu Shogi, which was held out, is the fair test.
- *The misère measures stop at small boards.* They need the exact value of every bad move too. Past
  #othello.board, we measure Othello on a sample of its optimal lines.
- *Our second routes share the rules.* They guard against a fault in a search, not against a
  misreading of a game.
- *We read the studies in machine-recognised Japanese text,* and did not consult their authors or
  programs. A published figure may have been misread on its way to us.
