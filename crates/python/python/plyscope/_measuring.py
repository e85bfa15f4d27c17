"""Measures of games: by self-play, from records, and side by side."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from plyscope import _games
from plyscope._answer import Answer, Interval, ends, measure_rows
from plyscope._games import AnyGame, Moves, Start, setup
from plyscope._native import Position
from plyscope._report import Figure, Style, Table, data_frame, style_text
from plyscope._work import File, Json, Options, Time, ask, text, usual

if TYPE_CHECKING:
    import pandas

PLAY, COMPARE, LEARN, PLAYOUTS = map(usual, ("selfplay", "compare", "learn", "playouts"))


@dataclass(frozen=True, kw_only=True)
class ShogiPlayer:
    """The player of the shogi family in detail: a mate search, then alpha-beta on material."""

    depth: int = 1
    quiescence: int = 3
    recaptures: bool = False
    mate_plies: int = 5
    values: File | None = None
    """A file from `learn`, in place of the variant's fixed values."""


Player: TypeAlias = str | ShogiPlayer | Callable[[Position], object]


@dataclass(frozen=True, kw_only=True)
class Shape(Answer):
    game: str
    games: int
    decided: int
    stopped: bool = field(repr=False)
    """Whether these are only the first of the games."""
    B: float | None
    """The mean number of legal moves, in the games that were not drawn."""
    B_interval: Interval = field(repr=False)
    D: float | None
    """Their mean length in plies."""
    D_interval: Interval = field(repr=False)
    refinement: float | None
    """The square root of B, over D."""
    refinement_interval: Interval = field(repr=False)
    B_with_draws: float | None = field(repr=False)
    D_with_draws: float | None = field(repr=False)
    refinement_with_draws: float | None = field(repr=False)

    def _rows(self) -> list[Json]:
        return measure_rows(self._json)

    def _heading(self) -> str:
        return f"{self.game}: {self.games:,} games, {self.decided:,} decided, with 95% intervals."


@dataclass(frozen=True, kw_only=True)
class SelfPlay(Shape):
    """What self-play found. Its table has a row a measure, with its 95% interval."""

    player: str
    challenger: str | None
    seed: int = field(repr=False)
    cut_off: int = field(repr=False)
    """How many games reached `max_plies`."""
    draw_rate: float | None
    first_player_advantage: float | None
    first_player_score: float | None = field(repr=False)
    lead_changes: float | None = field(repr=False)
    challenger_gain: float | None
    challenger_gain_interval: Interval = field(repr=False)
    win_rates: list[float]
    """By seat."""
    endings: dict[str, Any] = field(repr=False)
    rules: dict[str, Any] = field(repr=False)
    """How often each special rule applied."""

    def games_to_pandas(self) -> pandas.DataFrame:
        """A row a game, as in `games.csv`."""
        header, *rows = json.loads(self._json["rows"])
        frame = data_frame(rows, header).replace("", "nan")
        return frame.astype(
            {n: float for n in header if n not in ("seed", "ending")}
        ).convert_dtypes()


def selfplay(
    game: Start,
    /,
    *,
    games: int = PLAY["games"],
    player: Player | None = None,
    challenger: Player | None = None,
    seed: int = PLAY["seed"],
    max_plies: int = PLAY["max_plies"],
    position: str | None = None,
    moves: Moves | None = None,
    out: File | None = None,
    **options: Unpack[Options],
) -> SelfPlay:
    """Let computer players meet, and measure their games.

    A player is a name such as `"effort=N"`, `"random"`, `"depth=N"`, `"playouts=N"` or `"perfect"`,
    a `ShogiPlayer`, or a function from a `Position` to a move. By default it is `"effort=100"`, or
    `"guarded:depth=1"` in the shogi family. The `challenger` takes each seat in turn. A game that
    lasts `max_plies` is a draw.

    `out` is a folder for the games, from which the same call resumes. A run with a player or rules
    in Python is refused there the second time, as their code may have changed.
    """
    fields = play(setup(game, position, moves), games, player, challenger, seed, max_plies)
    return ask({"selfplay": {**fields, "out": out}}, options, SelfPlay._of)


def play(*values: object) -> Json:
    return dict(
        zip(("setup", "games", "player", "challenger", "seed", "max_plies"), values, strict=True)
    )


@dataclass(frozen=True, kw_only=True)
class Measured(Shape):
    """The measures of recorded games. Its table has a row a measure, with its 95% interval."""

    drawn: int
    unfinished: int
    """How many stop without a result. They count as resigned."""
    errors: list[dict[str, Any]] = field(repr=False)
    """The `file`, `line` and `message` of each record that is no game."""


def measure(
    game: Start,
    files: File | Iterable[File],
    /,
    *,
    finished_only: bool = False,
    **options: Unpack[Options],
) -> Measured:
    """Measure B, D and refinement of recorded games: a game a line, SGF or PGN."""
    listed = [files] if isinstance(files, str | PathLike) else list(files)
    fields = {"setup": setup(game, None, None), "files": listed, "finished_only": finished_only}
    return ask({"measure": fields}, options, Measured._of)


@dataclass(frozen=True, kw_only=True)
class Comparison(Answer):
    """Several games side by side. `to_pandas` has a row a game."""

    player: str
    stronger: str
    seed: int
    stopped: bool = field(repr=False)
    games: list[dict[str, Any]] = field(repr=False)
    """All that was measured of each."""
    table: Table = field(repr=False)
    """A row a measure, for readers."""
    figure: Figure = field(repr=False)

    def _rows(self) -> list[Json]:
        def row(game: Json) -> Json:
            flat: Json = {}
            for name, value in game.items():
                stem, _, kind = name.rpartition("_")
                if kind in ("interval", "range"):
                    flat |= {f"{stem}_{end}": own for end, own in ends(value).items()}
                else:
                    flat[name] = value
            return flat

        return list(map(row, self.games))

    def _heading(self) -> str:
        return f"Player {self.player}, and stronger player {self.stronger}."

    def _shown(self) -> str:
        return self.table._repr_html_() + self.figure.svg()


def compare(
    variants: Iterable[AnyGame],
    /,
    *,
    games: int = COMPARE["plays"],
    player: Player | None = None,
    stronger: Player | None = None,
    seed: int = COMPARE["seed"],
    max_plies: int = COMPARE["max_plies"],
    max_positions: int = COMPARE["max_positions"],
    solve_time: Time = COMPARE["solve_time"],
    style: Style | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Set games side by side, by exact measures and by self-play, each against the first.

    Each gets `games` games of `player` against itself, and as many against the `stronger` player.
    One of more than `max_positions` has no exact measure but its value, within `solve_time`.
    The `style` may choose measures by `columns`, and rename games by `labels`.
    """
    if isinstance(variants, str):
        raise TypeError("compare takes a list of games")
    fields: Json = {"games": [_games.open(game) for game in variants], "plays": games, "seed": seed}
    fields |= {"player": player, "stronger": stronger, "style": style_text(style)}
    fields |= {
        "max_plies": max_plies,
        "max_positions": max_positions,
        "solve_time": text(solve_time),
    }
    return ask({"compare": fields}, options, Comparison._of)


@dataclass(frozen=True, kw_only=True)
class Learnt(Answer):
    """An evaluation, or what the pieces of a shogi variant are worth, with a row a piece."""

    game: str
    file: str | None
    games: int | None = field(repr=False)
    """The games that an evaluation was learnt from."""
    pieces: list[dict[str, Any]] | None = field(repr=False)
    match_score: float | None
    """The share of the wins with what was learnt, against the same player without."""
    match_score_interval: Interval
    figure: Figure | None = field(repr=False)
    """The learning curves of the pieces."""

    def _rows(self) -> list[Json]:
        return super()._rows() if self.pieces is None else self.pieces


def learn(
    game: AnyGame,
    /,
    *,
    games: int | None = None,
    runs: int = LEARN["runs"],
    seed: int = LEARN["seed"],
    lambda_: float = LEARN["lambda"],
    depth: int = LEARN["depth"],
    recaptures: bool = False,
    match_games: int = LEARN["match_games"],
    out: File | None = None,
    **options: Unpack[Options],
) -> Learnt:
    """Learn an evaluation of a game, or the piece values of a shogi variant.

    `out` is a file for the player `"evaluation=FILE"`, or for `ShogiPlayer.values`.
    """
    fields: Json = {
        "game": _games.open(game),
        "games": games,
        "runs": runs,
        "seed": seed,
        "out": out,
    }
    fields |= {
        "lambda": lambda_,
        "depth": depth,
        "recaptures": recaptures,
        "match_games": match_games,
    }
    return ask({"learn": fields}, options, Learnt._of)


@dataclass(frozen=True, kw_only=True)
class Playouts(Answer):
    """What some uniformly random games came to."""

    game: str
    games: int
    stopped: bool = field(repr=False)
    plies: int
    """Of all the games together."""
    unfinished: int
    mean_score: float
    """The first player's, with 0 for a game that was cut off."""
    seconds: float = field(compare=False)


def playouts(
    game: Start,
    /,
    *,
    games: int = PLAYOUTS["games"],
    max_plies: int = PLAYOUTS["max_plies"],
    seed: int = PLAYOUTS["seed"],
    position: str | None = None,
    moves: Moves | None = None,
    **options: Unpack[Options],
) -> Playouts:
    """Play random games as fast as the rules allow."""
    fields = {
        "setup": setup(game, position, moves),
        "games": games,
        "max_plies": max_plies,
        "seed": seed,
    }
    return ask({"playouts": fields}, options, Playouts._of)
