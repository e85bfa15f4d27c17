"""The values of combinatorial game theory."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias, Unpack

from plyscope._answer import Answer
from plyscope._errors import InputError, LimitError
from plyscope._games import Moves, Start, setup
from plyscope._report import Figure
from plyscope._work import Json, Options, usual
from plyscope._work import ask as ask_lab

CGT = usual("cgt")
Term: TypeAlias = "Value | Fraction | int"


class Value:
    """A combinatorial game in canonical form. Values add, subtract and compare, with numbers too.

    >>> switch = Value("{2|-1/2}")
    >>> switch + switch, switch.temperature
    (Value('3/2'), Fraction(5, 4))
    >>> Value("^") > 0, Value("^").is_confused_with(Value("*"))
    (True, True)
    """

    def __init__(self, game: str | Term = 0) -> None:
        self._json: Json = ask_lab({"evaluate": str(game)}, {"threads": 1}, dict)

    @property
    def outcome(self) -> str:
        """`L` or `R` if Left or Right wins, and `N` or `P` if the next or previous player does."""
        return str(self._json["outcome"])

    @property
    def temperature(self) -> Fraction:
        """How urgent it is to move. A number with denominator d has -1/d."""
        return Fraction(self._json["temperature"])

    @property
    def mean(self) -> Fraction:
        """What each of many copies is worth."""
        return Fraction(self._json["mean"])

    @property
    def left_stop(self) -> Fraction:
        """The number that best play first reaches if Left begins."""
        return Fraction(self._json["left_stop"])

    @property
    def right_stop(self) -> Fraction:
        """The number that best play first reaches if Right begins."""
        return Fraction(self._json["right_stop"])

    @property
    def nim_value(self) -> int | None:
        """The size of the nim-heap that it equals, if it equals one."""
        heap: int | None = self._json["nim_value"]
        return heap

    @property
    def atomic_weight(self) -> Value | None:
        """How many ups it is worth, if it is all-small."""
        weight = self._json["atomic_weight"]
        return None if weight is None else Value(weight)

    @property
    def latex(self) -> str:
        """The form, for LaTeX's mathematics."""
        return str(self._json["latex"])

    def thermograph(self) -> Figure:
        """Its stops as it is cooled."""
        return Figure(self._json["figure"])

    def is_confused_with(self, other: Term) -> bool:
        """Whether neither is at most the other."""
        return (self - other).outcome == "N"

    def __str__(self) -> str:
        return str(self._json["canonical_form"])

    def __repr__(self) -> str:
        return f"Value({str(self)!r})"

    def _repr_latex_(self) -> str:
        return f"${self.latex}$"

    def __neg__(self) -> Value:
        return Value(f"-({self})")

    def __add__(self, other: Term) -> Value:
        return Value(f"({self}) + ({other})") if is_term(other) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Term) -> Value:
        return Value(f"({self}) - ({other})") if is_term(other) else NotImplemented

    def __rsub__(self, other: Term) -> Value:
        return -self + other

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if is_term(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.mean if self.temperature < 0 else str(self))

    def __le__(self, other: Term) -> bool:
        return (self - other).outcome in "RP"

    def __lt__(self, other: Term) -> bool:
        return (self - other).outcome == "R"

    def __ge__(self, other: Term) -> bool:
        return (self - other).outcome in "LP"

    def __gt__(self, other: Term) -> bool:
        return (self - other).outcome == "L"


def is_term(other: object) -> bool:
    return isinstance(other, Value | Fraction | int)


@dataclass(frozen=True, kw_only=True)
class SumValue(Answer):
    """A position, or a sum of several, as a combinatorial game. What was not found is `None`."""

    game: str
    outcome: str
    nim_value: int | None
    canonical_form: str | None
    latex: str | None = field(repr=False)
    temperature: Fraction | None
    mean: Fraction | None
    left_stop: Fraction | None
    right_stop: Fraction | None
    atomic_weight: str | None
    regions: list[dict[str, Any]] = field(repr=False)
    """Each with its `cells` and its `canonical_form`."""
    figure: Figure | None = field(repr=False, compare=False)
    """The boards with their regions, and the thermograph."""

    @property
    def value(self) -> Value:
        """The game, to add to others and compare with them."""
        if self.canonical_form is not None:
            return Value(self.canonical_form)
        if self.nim_value is not None:
            return Value(f"*{self.nim_value}")
        if self.temperature is not None:
            raise LimitError("the canonical form is too long to write")
        raise InputError('only the outcome was found; use ask="form"')


def sum_value(json: Json) -> SumValue:
    names = ("temperature", "mean", "left_stop", "right_stop")
    numbers = {name: json[name] and Fraction(json[name]) for name in names}
    return SumValue._of(json, **numbers)


def cgt(
    game: Start,
    /,
    *,
    position: str | None = None,
    moves: Moves | None = None,
    plus: Iterable[Start] = (),
    ask: Literal["outcome", "nim-value", "form"] = CGT["ask"],
    max_size: int = CGT["max_size"],
    **options: Unpack[Options],
) -> SumValue:
    """Value a position, plus any others, as a combinatorial game in which `X` is Left."""
    terms = [setup(term, None, None) for term in plus]
    fields = {"setup": setup(game, position, moves), "plus": terms, "ask": ask}
    return ask_lab({"cgt": {**fields, "max_size": max_size}}, options, sum_value)
