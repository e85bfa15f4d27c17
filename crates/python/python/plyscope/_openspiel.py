"""OpenSpiel's games."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Literal, TypeAlias

from plyscope import _games
from plyscope._errors import InputError
from plyscope._native import Game
from plyscope._report import optional
from plyscope._rules import Rules

Key: TypeAlias = Literal["history"] | Callable[[Any], Hashable]

# In these, the board as printed and the player to move decide all that follows.
WHOLE_TEXTS = frozenset(
    [
        "breakthrough",
        "clobber",
        "connect_four",
        "dots_and_boxes",
        "gomoku",
        "havannah",
        "hex",
        "mancala",
        "mnk",
        "nim",
        "othello",
        "pentago",
        "tic_tac_toe",
        "y",
    ]
)
# These two put the last move in brackets.
MARKED_TEXTS = frozenset({"havannah", "y"})
# A game that is not solved meets few positions twice, and its states may hold long histories.
UNSOLVED_POSITIONS = 10_000


class OpenSpiel(Rules[Any, int]):
    """A `pyspiel.Game`, whose positions are its states and whose moves are its actions."""

    def __init__(self, game: Any, key: Key | None) -> None:
        self.game, self.given_key = game, key
        self.name = str(game)
        self.players = game.num_players()
        self.max_score = max(map(self.whole, (game.max_utility(), -game.min_utility())))
        family, parameters = game.get_type().short_name, game.get_parameters()
        if family == "misere":
            family = parameters["game"]["name"]
        self.is_marked = family in MARKED_TEXTS
        self.by_text = key is None and family in WHOLE_TEXTS
        if key is None and not self.by_text:
            self.max_positions = UNSOLVED_POSITIONS
            self._refusal = (
                "is not solved, as the text of its states is not known to be one to one; give "
                "from_openspiel key='history', or a function of the state that is"
            )

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, OpenSpiel) and self.given_key == other.given_key
        return is_alike and self.name == getattr(other, "name", None)

    def __hash__(self) -> int:
        return hash(self.name)

    def whole(self, utility: float) -> int:
        if not float(utility).is_integer():
            raise InputError(f"{self.name} has the utility {utility}, and scores are whole numbers")
        return int(utility)

    def start(self) -> Any:
        return self.game.new_initial_state()

    def to_move(self, state: Any, /) -> int:
        mover: int = state.current_player()
        if mover < 0 and not state.is_terminal():
            # Some games that state no chance start with it, as chess960 does.
            fault = "chance" if state.is_chance_node() else "simultaneous moves"
            raise InputError(f"{self.name} has {fault}, which Plyscope's games cannot have")
        if mover < 0:
            # A finished game has no player to move there.
            moves = state.full_history()
            mover = (moves[-1].player + 1) % self.players if moves else 0
        return mover

    def moves(self, state: Any, /) -> list[int]:
        actions: list[int] = state.legal_actions()
        return actions

    def play(self, state: Any, action: int, /) -> Any:
        return state.child(action)

    def payoffs(self, state: Any, /) -> Sequence[int] | None:
        return list(map(self.whole, state.returns())) if state.is_terminal() else None

    def key(self, state: Any, /) -> Hashable:
        if self.by_text:
            text = str(state)
            if self.is_marked:
                text = text.replace("[", " ").replace("]", " ").replace(" ", "")
            return text, self.to_move(state)
        if callable(self.given_key):
            return self.given_key(state), self.to_move(state)
        history: str = state.history_str()
        return history

    def move_name(self, state: Any, action: int, /) -> str:
        name: str = state.action_to_string(state.current_player(), action)
        return name

    def features(self, state: Any, /) -> Sequence[float]:
        tensor: list[float] = state.observation_tensor(self.to_move(state))
        return tensor

    @property
    def _has_partial_keys(self) -> bool:
        return callable(self.given_key)


def from_openspiel(game: Any, *, key: Key | None = None) -> Game:
    """Wrap a `pyspiel.Game`, or the text that loads one.

    Any deterministic game of perfect information with turns can be played and measured. To be
    solved, it needs a `key` that is one to one. That is built in where a state's text is known to
    be whole. For others, give `"history"`, which is always right but finds no transpositions, or a
    function of the state, which is tested.
    """
    if isinstance(game, str):
        game = optional("pyspiel").load_game(game)
    if not hasattr(game, "new_initial_state"):
        raise TypeError(f"from_openspiel takes a pyspiel.Game, not {game!r}")
    if not (key is None or key == "history" or callable(key)):
        raise InputError(f"key is 'history' or a function of the state, not {key!r}")
    kind = game.get_type()
    faults = {
        "chance": kind.chance_mode != kind.ChanceMode.DETERMINISTIC,
        "hidden information": kind.information == kind.Information.IMPERFECT_INFORMATION,
        "simultaneous moves": kind.dynamics != kind.Dynamics.SEQUENTIAL,
        "one player": game.num_players() < 2,
        "two scores that need not sum to zero": game.num_players() == 2
        and kind.utility != kind.Utility.ZERO_SUM,
    }
    if found := [fault for fault, has_it in faults.items() if has_it]:
        raise InputError(f"{game} has {' and '.join(found)}, which Plyscope's games cannot have")
    return _games.open(OpenSpiel(game, key))
