"""Exact values, proofs and counts."""

import html
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Unpack

from plyscope import _games, _native
from plyscope._answer import Answer, rows_html, scalars
from plyscope._errors import InputError
from plyscope._estimating import estimating
from plyscope._games import AnyGame, Moves, Start, setup
from plyscope._native import Game, Position
from plyscope._work import File, Json, Options, Time, ask, check_options, timed, warn


@dataclass(frozen=True, kw_only=True)
class MoveValue(Answer):
    """A move's value for the player who makes it."""

    move: str
    value: int | None
    lower: int
    upper: int
    estimate: dict[str, Any] | None = field(repr=False)
    """If it has no value and one was asked for: its `chance`, `interval` and `games`."""
    distance: int | None = field(repr=False)
    """With `distance`, or in a game that can repeat: the plies to a win or a loss."""
    payoffs: list[int] | None = field(repr=False)
    """With three or more players: what each gets."""


@dataclass(frozen=True, kw_only=True)
class Valuation(Answer):
    """A position's value for the player to move. Its table has a row a move, after `analyze`."""

    game: str
    position: str | None
    to_move: str
    """The player's letter: X, O, Y and so on."""
    value: int | None
    """`None` if the search was stopped. The value then lies from `lower` to `upper`."""
    lower: int
    upper: int
    reason: str | None = field(repr=False)
    """Why there are only bounds, if it is not that the search was stopped."""
    best_move: str | None
    finished: bool = field(repr=False)
    """Whether the game is over, so that the value is its score."""
    moves: list[MoveValue] | None = field(repr=False)
    """From `analyze`: every legal move."""
    estimated_by: str | None = field(repr=False)
    """The player whose games gave the moves' estimates."""
    distance: int | None = field(repr=False)
    """With `distance`, or in a game that can repeat: the plies to a win or a loss."""
    line: list[str] | None = field(repr=False)
    """Best play to the end, if there is a `distance` or there are three or more players."""
    players: list[dict[str, Any]] | None = field(repr=False)
    """With three or more players: each one's `value`, and its `least` and `greatest`."""
    proof: dict[str, Any] | None = field(repr=False)
    """From `prove`: the `file`, `positions` and `bytes` of the proof, if it was written."""
    nodes: int = field(repr=False, compare=False)
    seconds: float = field(repr=False, compare=False)
    _game: Game = field(repr=False, compare=False)

    def _rows(self) -> list[Json]:
        return super()._rows() if self.moves is None else self._json["moves"]

    def _heading(self) -> str:
        bounds = f"from {self.lower} to {self.upper}" if self.value is None else self.value
        best = f", by {self.best_move}" if self.best_move else ""
        return f"{self.game}: the value for {self.to_move} is {bounds}{best}."

    def _shown(self) -> str:
        board = ""
        if self.position is not None:
            root = self._game.position(self.position)
            board = root._repr_svg_() or f"<pre>{html.escape(str(root))}</pre>"
        return board + (rows_html(self._rows()) if self.moves else "")


def valuation(game: Game, json: Json) -> Valuation:
    moves = json.get("moves")
    listed = moves and [MoveValue._of(entry) for entry in moves]
    return Valuation._of(json, _game=game, moves=listed)


def solve(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    distance: bool = False,
    **options: Unpack[Options],
) -> Valuation:
    """The exact value of a position, and a best move.

    `position` is in the game's notation, and `moves` are played from there: `"a1 b2"`, or a list.
    After `timeout`, in seconds or as in `"10m"`, the answer has the bounds proven. Ctrl-C raises
    `Interrupted`, which holds the same. With `distance`, any game gives the plies to the end.
    """
    at = setup(game, position, moves)
    fields = {"setup": at, "distance": distance}
    return ask({"solve": fields}, options, partial(valuation, at["game"]))


def analyze(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    distance: bool = False,
    estimate: bool = False,
    solve_time: Time | None = None,
    games: int | None = None,
    player: str | None = None,
    learn: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Valuation:
    """As `solve`, with the exact value of every legal move.

    With `estimate`, a move that is not solved within `solve_time` gets its share of the wins in
    so many `games` by `player`, or what it comes to for a learner who plays `learn` games in all.
    """
    fields: Json = {"setup": setup(game, position, moves), "distance": distance}
    how = estimating(estimate, solve_time, games, player, learn, seed)
    request: Json = {"estimate": [fields, how]} if estimate else {"analyze": fields}
    return ask(request, options, partial(valuation, fields["setup"]["game"]))


class Solver:
    """Solves positions of one game, with a table that stays warm from call to call.

    A pickle of it starts cold, and so does a call that comes while another is at work.
    """

    def __init__(self, game: AnyGame, /, **options: Unpack[Options]) -> None:
        self.game = _games.open(game)
        self._options, self._warm = options, _native.WarmSolver()
        check_options(options)

    def solve(
        self,
        position: Position | str | None = None,
        *,
        moves: Moves | None = None,
        distance: bool = False,
        timeout: Time | None = None,
    ) -> Valuation:
        """As `plyscope.solve`."""
        return self._ask("solve", position, moves, distance, timeout)

    def analyze(
        self,
        position: Position | str | None = None,
        *,
        moves: Moves | None = None,
        distance: bool = False,
        timeout: Time | None = None,
    ) -> Valuation:
        """As `plyscope.analyze`."""
        return self._ask("analyze", position, moves, distance, timeout)

    def _ask(
        self,
        question: str,
        position: Position | str | None,
        moves: Moves | None,
        distance: bool,
        timeout: Time | None,
    ) -> Valuation:
        at = setup(self.game, position and text_in(self.game, position), moves)
        request = {question: {"setup": at, "distance": distance}}
        options = timed(self._options, timeout)
        return ask(request, options, partial(valuation, self.game), self._warm)

    def __getstate__(self) -> tuple[Game, Options]:
        return self.game, self._options

    def __setstate__(self, state: tuple[Game, Options]) -> None:
        (self.game, self._options), self._warm = state, _native.WarmSolver()


def text_in(game: Game, position: Position | str) -> str:
    if not isinstance(position, Position):
        return position
    if position.game != game:
        raise InputError(f"{position!r} is no position of this {game.name}")
    return position.text


@dataclass(frozen=True, kw_only=True)
class SolvedPositions(Answer):
    """The values of a file's positions. Its table has a row a position."""

    game: str
    positions: list[Valuation] = field(repr=False)
    errors: list[dict[str, Any]]
    """The `line` and `message` of each entry that is no position."""
    entries: int

    def _rows(self) -> list[Json]:
        return [scalars(own) for own in self._json["positions"]]


def solve_positions(
    game: AnyGame, file: File, /, *, distance: bool = False, **options: Unpack[Options]
) -> SolvedPositions:
    """Solve every position of a file, each within `timeout`. A bad entry gets a warning."""
    opened = _games.open(game)

    def convert(json: Json) -> SolvedPositions:
        solved = [
            replace(valuation(opened, entry), line=entry.get("best_line"))
            for entry in json["positions"]
        ]
        return SolvedPositions._of(json, positions=solved)

    each = {"setup": {"game": opened}, "distance": distance}
    return ask({"solve_positions": (each, file)}, options, convert)


def prove(
    game: Start,
    file: File,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> Valuation:
    """As `solve`, and write a proof that `verify` checks. `file` may replace only a proof.

    If the value is found but its proof is too large, `proof` is `None` and a warning says why.
    """
    at = setup(game, position, moves)
    found = ask({"prove": ({"setup": at}, file)}, options, partial(valuation, at["game"]))
    if failure := found._json["failure"]:
        warn(failure)
    return found


@dataclass(frozen=True, kw_only=True)
class Verified(Answer):
    """What a proof that holds has shown."""

    game: str
    position: str | None
    to_move: str
    value: int
    assumes: str | None
    """What the proof assumes, which the game's rules bear out."""
    positions: int
    """How many were checked."""


def verify(file: File, /, *, game: AnyGame | None = None, **options: Unpack[Options]) -> Verified:
    """Check a proof by the rules of `game`, or else of the game that it names.

    One that does not hold raises `InputError`.
    """
    opened = None if game is None else _games.open(game)
    return ask({"verify": {"file": file, "game": opened}}, options, Verified._of)


@dataclass(frozen=True, kw_only=True)
class Perft(Answer):
    """The number of move sequences of one length."""

    game: str
    depth: int
    nodes: int | None
    """`None` if the count was stopped, having reached `at_least`."""
    at_least: int = field(repr=False)
    moves: list[dict[str, Any]] | None = field(repr=False)
    """With `divide`: the `nodes` of each first `move`, which are then the table's rows."""

    def _rows(self) -> list[Json]:
        return self.moves or super()._rows()


def perft(
    game: Start,
    /,
    depth: int,
    *,
    divide: bool = False,
    position: str | None = None,
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> Perft:
    """Count the move sequences of exactly `depth` plies."""
    fields = {"setup": setup(game, position, moves), "depth": depth, "divide": divide}
    return ask({"perft": fields}, options, Perft._of)


@dataclass(frozen=True, kw_only=True)
class Census(Answer):
    """The positions that can follow one, by their result for the player to move."""

    game: str
    positions: int
    wins: int
    losses: int
    draws: int
    longest: int
    """The greatest distance to the end, in plies."""


def census(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> Census:
    """Count the won, lost and drawn positions. Symmetric ones count once."""
    return ask({"census": setup(game, position, moves)}, options, Census._of)
