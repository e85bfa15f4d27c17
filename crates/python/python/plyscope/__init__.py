"""Solve board games exactly, measure what a rule does to them, and draw the results.

>>> import plyscope
>>> plyscope.solve("kalah:4x3").value
8
>>> plyscope.open("tic-tac-toe").start.play("b2").to_move
1

Whatever takes a game takes a spec, a `Game`, a `Rules` object or a NetworkX graph, and most take a
`Position` too. Every value is for the player to move.
"""

from plyscope._agents import Grade, GradedMove, StrongSolution, grade, sample, solve_strongly
from plyscope._answer import Answer
from plyscope._cgt import SumValue, Value, cgt
from plyscope._errors import (
    Error,
    InputError,
    Interrupted,
    LimitError,
    PlyscopeWarning,
    StoppedError,
)
from plyscope._estimating import Report, report
from plyscope._games import Checked, Family, check, games, open
from plyscope._graphs import from_networkx
from plyscope._jobs import Job, JobStatus
from plyscope._measuring import (
    Comparison,
    Learnt,
    Measured,
    Playouts,
    SelfPlay,
    ShogiPlayer,
    compare,
    learn,
    measure,
    playouts,
    selfplay,
)
from plyscope._native import VERSION as __version__
from plyscope._native import Game, Position
from plyscope._openspiel import from_openspiel
from plyscope._report import Figure, Style, Table
from plyscope._rules import Rules
from plyscope._showing import Explorer, Territories, draw, explore, owners
from plyscope._solving import (
    Census,
    MoveValue,
    Perft,
    SolvedPositions,
    Solver,
    Valuation,
    Verified,
    analyze,
    census,
    perft,
    prove,
    solve,
    solve_positions,
    verify,
)
from plyscope._studies import Cached, Reproduction, Study, cache, reproduce, study
from plyscope._work import Options, Progress

__all__ = [
    "Answer",
    "Cached",
    "Census",
    "Checked",
    "Comparison",
    "Error",
    "Explorer",
    "Family",
    "Figure",
    "Game",
    "Grade",
    "GradedMove",
    "InputError",
    "Interrupted",
    "Job",
    "JobStatus",
    "Learnt",
    "LimitError",
    "Measured",
    "MoveValue",
    "Options",
    "Perft",
    "Playouts",
    "PlyscopeWarning",
    "Position",
    "Progress",
    "Report",
    "Reproduction",
    "Rules",
    "SelfPlay",
    "ShogiPlayer",
    "SolvedPositions",
    "Solver",
    "StoppedError",
    "StrongSolution",
    "Study",
    "Style",
    "SumValue",
    "Table",
    "Territories",
    "Valuation",
    "Value",
    "Verified",
    "__version__",
    "analyze",
    "cache",
    "census",
    "cgt",
    "check",
    "compare",
    "draw",
    "explore",
    "from_networkx",
    "from_openspiel",
    "games",
    "grade",
    "learn",
    "measure",
    "open",
    "owners",
    "perft",
    "playouts",
    "prove",
    "report",
    "reproduce",
    "sample",
    "selfplay",
    "solve",
    "solve_positions",
    "solve_strongly",
    "study",
    "verify",
]
