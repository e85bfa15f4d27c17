"""Boards, maps and the explorer."""

import html
from dataclasses import dataclass, field
from typing import Any, Unpack

from plyscope._answer import Answer
from plyscope._estimating import estimating
from plyscope._games import Moves, Start, setup
from plyscope._report import Figure
from plyscope._work import File, Json, Options, Time, ask, usual

EXPLORE = usual("explore")


def draw(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    values: bool = True,
    play_out: bool = False,
    estimate: bool = False,
    solve_time: Time | None = None,
    games: int | None = None,
    player: str | None = None,
    learn: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Figure:
    """Draw a position with the values of its moves, or with `play_out` the end of best play.

    A move that is not solved within `timeout` is drawn with its bounds. `estimate` and the options
    after it are those of `analyze`.
    """
    solve = {"setup": setup(game, position, moves)}
    how = estimating(estimate, solve_time, games, player, learn, seed)
    fields = {"solve": solve, "values": values, "play_out": play_out, "estimating": how}
    return ask({"draw": fields}, options, lambda json: Figure(json["figure"]))


@dataclass(frozen=True, kw_only=True)
class Territories(Answer):
    """Who has each vertex of a Voronoi board. Its table has a row a vertex."""

    game: str
    played: list[str]
    """The moves of best play, if they were asked for."""
    vertices: list[dict[str, Any]] = field(repr=False)

    def _rows(self) -> list[Json]:
        return self.vertices


def owners(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    play_out: bool = False,
    **options: Unpack[Options],
) -> Territories:
    """Say whose each vertex is in a Voronoi position, or with `play_out` after best play."""
    fields = {"solve": {"setup": setup(game, position, moves)}, "play_out": play_out}
    return ask({"owners": fields}, options, Territories._of)


@dataclass(frozen=True, kw_only=True)
class Explorer(Answer):
    """A page on which to click through a small game. A notebook shows it in a frame."""

    game: str
    positions: int
    value: int
    distance: int
    page: str = field(repr=False)
    """Its HTML, which stands alone."""

    def _shown(self) -> str:
        frame = 'sandbox="allow-scripts" title="Explorer" width="100%" height="720"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'


def explore(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    max_positions: int = EXPLORE["max_positions"],
    out: File | None = None,
    **options: Unpack[Options],
) -> Explorer:
    """Solve every position that play can reach into one page, and write it to `out` if given."""
    fields = {"setup": setup(game, position, moves), "max_positions": max_positions, "out": out}
    return ask({"explore": fields}, options, Explorer._of)
