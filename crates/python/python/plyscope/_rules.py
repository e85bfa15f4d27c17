"""Games that are written in Python."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from plyscope._errors import InputError
from plyscope._keys import whole

State = TypeVar("State")
Move = TypeVar("Move")


class Rules(ABC, Generic[State, Move]):
    """The rules of a turn-based game without chance or hidden information.

    Give `start`, `to_move`, `moves`, `play` and `score`. A position is any immutable, hashable
    value that holds all the state of play, the turn included. Plyscope remembers the answers and
    searches them in Rust, so they must follow from the arguments alone.
    """

    players: int = 2
    """From 2 to 8. Three or more need `payoffs` in place of `score`."""
    max_score: int = 1
    """No final score is greater than this, or less than its negation."""
    repeats: bool = False
    """Whether a position can recur. Play that never ends is then a draw."""
    max_positions: int = 2_000_000
    """How many positions are remembered. Past that they are forgotten, and asked about again."""

    _refusal: str | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not hasattr(cls, "name"):
            cls.name = cls.__name__

    name: str
    """What answers call the game. By default it is the name of the class."""

    @abstractmethod
    def start(self) -> State:
        """The position before the first move."""

    @abstractmethod
    def to_move(self, position: State, /) -> int:
        """Whose turn it is, or would be if the game were not over, counted from 0."""

    @abstractmethod
    def moves(self, position: State, /) -> Iterable[Move]:
        """The legal moves of a game that goes on, in a fixed order. A forced pass is a move."""

    @abstractmethod
    def play(self, position: State, move: Move, /) -> State:
        """The position after a legal move. The old one must stay as it is."""

    def score(self, position: State, /) -> int | None:
        """The final score for the player to move, or `None` while the game goes on."""
        raise NotImplementedError(f"{self.name} needs a method `score` or `payoffs`")

    def payoffs(self, position: State, /) -> Sequence[int] | None:
        """Each player's final score, or `None` while the game goes on."""
        score = self.score(position)
        if score is None:
            return None
        return (-score, score) if self.to_move(position) else (score, -score)

    def key(self, position: State, /) -> Hashable:
        """What tells positions apart. By default it is all that they hold, whatever `==` says.

        Give your own to leave out what does not bear on play, such as a record of the moves, or for
        positions that are not hashable. It is tested, and refused if it confuses two positions.
        """
        hash(position)  # What is not hashable may change after it has been remembered.
        try:
            return whole(position)
        except RecursionError:
            cause = "a position holds itself, or is nested too deeply"
            raise InputError(f"{self.name} needs a method `key`: {cause}") from None

    def move_name(self, position: State, move: Move, /) -> str:
        """A name that no other move of the position has. By default `(2, 1)` is `2-1`."""
        return "-".join(map(str, move)) if isinstance(move, tuple) else str(move)

    def show(self, position: State, /) -> str:
        """The position as people read it."""
        return str(position)

    def standing(self, position: State, /) -> int | None:
        """The running score of the player to move, on which a `depth=N` player searches."""
        return None

    def features(self, position: State, /) -> Sequence[float]:
        """The position as a row of `StrongSolution.positions`. By default, the numbers in it."""

        def numbers(part: Any) -> Iterator[float]:
            if isinstance(part, tuple | list):
                for inner in part:
                    yield from numbers(inner)
            elif isinstance(part, int | float):
                yield part
            else:
                raise TypeError(f"{self.name} needs a method `features`: {part!r} is no number")

        return list(numbers(position))

    @property
    def _has_partial_keys(self) -> bool:
        return getattr(self.key, "__func__", None) is not Rules.key
