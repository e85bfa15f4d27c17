"""For those who make agents: exact values to grade by, and to train on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from plyscope._answer import Answer, Interval, ends, rows_html
from plyscope._errors import InputError
from plyscope._games import Moves, Start, setup
from plyscope._measuring import Player
from plyscope._native import Game, Position
from plyscope._report import optional
from plyscope._solving import text_in
from plyscope._work import Json, Options, ask, usual

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

GRADE, DATASET, SAMPLE = map(usual, ("grade", "dataset", "sample"))


@dataclass(frozen=True, kw_only=True)
class GradedMove(Answer):
    """One move of an agent."""

    position: str | None
    value: int
    move: str
    """Of an agent that gives probabilities, the likeliest."""
    loss: int
    """How much less the move is worth than the position."""
    optimal_chance: float
    """The probability that the agent loses nothing."""
    best_moves: list[str]


@dataclass(frozen=True, kw_only=True)
class Grade(Answer):
    """How an agent's moves compare with exact values. `to_pandas` has a row a move."""

    game: str
    player: str
    optimal_share: float
    """The share of its moves that keep the position's value."""
    contested_optimal_share: float | None
    """The same without the positions in which every move is equal, of which a sample has none."""
    mean_loss: float
    """How much of the value a move gives away. From a win to a loss is 2."""
    random_optimal_share: float
    """For scale: what a random mover would get on the same positions."""
    random_mean_loss: float
    sampled: bool
    """Whether the positions are a sample, so that the measures have intervals."""
    stopped: bool = field(repr=False)
    """Whether the measures are of only the first positions."""
    optimal_share_interval: Interval = field(repr=False)
    mean_loss_interval: Interval = field(repr=False)
    moves: list[GradedMove] = field(repr=False)

    def _rows(self) -> list[Json]:
        return list(self._json["moves"])

    def _heading(self) -> str:
        kind = "sampled positions" if self.sampled else "positions"
        return f"{self.player} in {len(self.moves):,} {kind} of {self.game}."

    def _shown(self) -> str:
        def row(own: Json) -> Json:
            interval = ends(own["interval"]) if self.sampled else {}
            return {"measure": own["name"], "value": own["value"], **interval}

        return rows_html(list(map(row, self._json["measures"])))


def grade(
    game: Start,
    agent: Player,
    /,
    *,
    positions: int | Iterable[Position | str] = GRADE["positions"],
    from_ply: int = 0,
    seed: int = GRADE["seed"],
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> Grade:
    """Ask an agent for a move in many positions, and set each move against the exact values.

    The agent is a function from a `Position` to a move, to a mapping from moves to probabilities,
    or to a probability for each of `legal_moves`; or any other player of `selfplay`. A game of at
    most `positions` positions is graded on all that are unfinished. Any other is graded on that
    many from sensible play, at ply `from_ply` or later, in each of which some move is a mistake.
    Or list the `positions`.
    """
    at = setup(game, None, moves)
    count, given = 1, []
    if not isinstance(positions, Iterable):
        count = positions
    elif not (given := [text_in(at["game"], own) for own in positions]):
        raise InputError("the list of positions is empty")

    def convert(found: Json) -> Grade:
        for own in found["measures"]:
            found |= {own["name"]: own["value"], f"{own['name']}_interval": own["interval"]}
        return Grade._of(found, moves=[GradedMove._of(own) for own in found["moves"]])

    fields = {"setup": at, "player": agent, "positions": count, "given": given}
    return ask({"grade": {**fields, "from_ply": from_ply, "seed": seed}}, options, convert)


@dataclass(frozen=True, kw_only=True, eq=False)
class StrongSolution(Answer):
    """Solved positions, as a row of each array. From `solve_strongly`, the first is the root."""

    game: Game
    positions: NDArray[Any] = field(repr=False)
    """For each of `columns`, an index into `pieces`, or the count in a pit or a hand.

    For rules in Python, it is what their `features` gives.
    """
    to_move: NDArray[numpy.uint8] = field(repr=False)
    values: NDArray[numpy.int32] = field(repr=False)
    """For the player to move."""
    distances: NDArray[numpy.uint32] = field(repr=False)
    """The plies to the end under best play. In a game that can repeat, a draw has 0.

    It is empty in a sample.
    """
    legal: NDArray[numpy.bool_] = field(repr=False)
    """For each of `moves`, whether it is legal."""
    best_moves: NDArray[numpy.bool_] = field(repr=False)
    """For each of `moves`, whether it keeps the value."""
    stopped: bool = field(repr=False)
    """Whether a sample was stopped before it had all its positions."""
    moves: list[str] = field(repr=False)
    columns: list[str] = field(repr=False)
    pieces: list[str] = field(repr=False)
    """What a place can hold: nothing, each player's plain stone, and then whatever else occurs."""
    texts: list[str] = field(repr=False)
    """Each position in the game's notation."""

    def __len__(self) -> int:
        return len(self.texts)

    def index(self, position: Position) -> int:
        """The row of a position."""
        return self._row_of[position]

    @cached_property
    def _row_of(self) -> dict[Position, int]:
        return {self.game.position(text): row for row, text in enumerate(self.texts)}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_row_of"}

    def _rows(self, count: int | None = None) -> list[Json]:
        return [
            {
                "position": text,
                "to_move": int(self.to_move[row]),
                "value": int(self.values[row]),
                "distance": int(self.distances[row]) if len(self.distances) else None,
                "best_moves": [self.moves[at] for at in self.best_moves[row].nonzero()[0]],
            }
            for row, text in enumerate(self.texts[:count])
        ]

    def _heading(self) -> str:
        return f"The first of {len(self):,} positions of {self.game.name}."

    def _shown(self) -> str:
        return rows_html(self._rows(10))


def solve_strongly(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    max_positions: int = DATASET["max_positions"],
    **options: Unpack[Options],
) -> StrongSolution:
    """Solve every position that play can reach, into NumPy arrays to train on."""
    fields = {"setup": setup(game, position, moves), "max_positions": max_positions}
    return arrays("dataset", fields, options)


def sample(
    game: Start,
    /,
    *,
    positions: int = SAMPLE["positions"],
    from_ply: int = 0,
    seed: int = SAMPLE["seed"],
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> StrongSolution:
    """As `solve_strongly`, for positions from sensible play of a game too large to list."""
    fields = {"setup": setup(game, None, moves), "positions": positions}
    return arrays("sample", {**fields, "from_ply": from_ply, "seed": seed}, options)


def arrays(question: str, fields: Json, options: Options) -> StrongSolution:
    np, opened = optional("numpy"), fields["setup"]["game"]

    def convert(names: Json) -> StrongSolution:
        raw, kinds = names.pop("arrays"), ("int32", "int32", "uint32", "uint8", "bool", "bool")
        boards, values, distances, to_move, legal, best = (
            np.frombuffer(data, kind).copy() for data, kind in zip(raw, kinds, strict=True)
        )
        if (rules := opened.rules) is not None:
            boards = np.array([rules.features(opened.position(t).state) for t in names["texts"]])
        else:
            boards = boards.reshape(len(values), len(names["columns"]))
        shape = len(values), len(names["moves"])
        return StrongSolution._of(
            names,
            game=opened,
            positions=boards,
            to_move=to_move,
            values=values,
            distances=distances,
            legal=legal.reshape(shape),
            best_moves=best.reshape(shape),
        )

    return ask({question: fields}, options, convert)
