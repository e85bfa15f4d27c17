"""From whatever names a game to a `Game`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, Unpack

from plyscope import _native
from plyscope._answer import Answer
from plyscope._errors import InputError
from plyscope._native import Game, Position
from plyscope._rules import Rules
from plyscope._work import File, Json, Options, ask, usual, wait


class Graph(Protocol):
    """A NetworkX graph."""

    def is_multigraph(self) -> bool: ...


AnyGame: TypeAlias = File | Game | Rules[Any, Any] | Graph
Start: TypeAlias = AnyGame | Position
Moves: TypeAlias = str | Iterable[object]

CHECK = usual("check")


@dataclass(frozen=True)
class Family:
    """A name that a spec can begin with."""

    name: str
    example: str
    summary: str
    options: dict[str, str]
    """What each does, by how it is written."""


def games() -> list[Family]:
    """The built-in games and their options."""
    return [Family(*texts, dict(own)) for texts, own in _native.families()]


def is_graph(given: object) -> bool:
    return hasattr(given, "is_multigraph")


def open(game: AnyGame, /) -> Game:
    """Open a spec such as `"hex:5x5,misere"`, a rules file, a `Rules` object or a NetworkX graph.

    A game that is written in Python keeps what its rules have answered, so open it once for many
    questions, and again after any change to them.
    """
    if isinstance(game, Game):
        return game
    if isinstance(game, str | os.PathLike):
        return open_kept(os.fspath(game), None)
    if isinstance(game, Rules):
        return Game._of_rules(game)
    if is_graph(game):
        from plyscope._graphs import from_networkx

        return from_networkx(game)
    raise TypeError(
        "a game is a spec, a Game, an instance of Rules, a NetworkX graph or what from_openspiel "
        f"gives, not {game!r}"
    )


def open_kept(spec: str, files: dict[str, str] | None) -> Game:
    """Open a spec with these texts in place of the disk. Pickles name this function."""
    game: Game = wait(_native.open(spec, files))
    return game


def setup(start: Start, position: str | None, moves: Moves | None) -> Json:
    """The part of a request that says where to start."""
    if isinstance(start, Position):
        if position is not None:
            raise InputError("give a Position or position=, not both")
        position, start = start.text, start.game
    game = open(start)
    listed = None if moves is None else game._move_list(position, moves)
    return {"game": game, "position": position, "moves": listed}


@dataclass(frozen=True, kw_only=True)
class Checked(Answer):
    """What random games show of rules that pass the conformance suite."""

    game: str
    findings: list[str]
    """What was derived from a rules file, a sentence each."""
    games: int
    stopped: bool = field(repr=False)
    rules_applied: dict[str, int]
    endings: dict[str, int]
    sample: dict[str, Any] | None = field(repr=False)
    """The first game."""


def check(
    game: AnyGame,
    /,
    *,
    games: int = CHECK["games"],
    seed: int = CHECK["seed"],
    **options: Unpack[Options],
) -> Checked:
    """Run the conformance suite on seeded random games. A broken promise raises `InputError`."""
    return ask({"check": {"game": open(game), "games": games, "seed": seed}}, options, Checked._of)
