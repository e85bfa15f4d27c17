"""Estimates where there is no value, and a designer's report."""

from __future__ import annotations

import html
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Unpack

from plyscope import _games
from plyscope._answer import Answer
from plyscope._errors import InputError
from plyscope._games import AnyGame
from plyscope._work import File, Json, Options, Time, ask, text, usual

REPORT = usual("report")


def estimating(
    estimate: bool,
    solve_time: Time | None,
    games: int | None,
    player: object,
    learn: int | None,
    seed: int | None,
) -> Json:
    """The part of a request that says how to estimate. What is `None` keeps its default."""
    fields = {
        "solve_time": text(solve_time),
        "games": games,
        "player": player,
        "learn": learn,
        "seed": seed,
    }
    given = {name: value for name, value in fields.items() if value is not None}
    if given and not estimate:
        raise InputError(f"`{next(iter(given))}` needs estimate=True")
    return {"estimate": estimate, **given}


@dataclass(frozen=True, kw_only=True)
class Report(Answer):
    """A designer's report. Its table has a row a finding, and a notebook shows its page."""

    file: str | None
    stopped: bool
    findings: list[str] = field(repr=False)
    games: list[dict[str, Any]] = field(repr=False)
    """What was found of each game."""
    page: str = field(repr=False)
    """Its HTML, which stands alone."""

    def _rows(self) -> list[Json]:
        return [{"finding": finding} for finding in self.findings]

    def _shown(self) -> str:
        frame = 'sandbox="" title="Report" width="100%" height="720"'
        return f'<iframe {frame} srcdoc="{html.escape(self.page)}"></iframe>'


def report(
    games: str | Iterable[AnyGame],
    /,
    *,
    effort: int = REPORT["effort"],
    plays: int = REPORT["plays"],
    opening_games: int = REPORT["opening_games"],
    learn: int | None = None,
    solve_time: Time = REPORT["solve_time"],
    seed: int = REPORT["seed"],
    out: File | None = None,
    **options: Unpack[Options],
) -> Report:
    """Report on a spec, or on a list of games, each of which is set against the first.

    `out` is a folder for the page, its figures and its tables.
    """
    opened = [_games.open(game) for game in ([games] if isinstance(games, str) else games)]
    fields = {
        "games": opened,
        "effort": effort,
        "plays": plays,
        "opening_games": opening_games,
        "learn": learn,
        "solve_time": text(solve_time),
        "seed": seed,
        "out": out,
    }
    return ask({"report": fields}, options, Report._of)
