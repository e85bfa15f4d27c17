"""Nothing that a user's graph or class holds is dropped or confused."""

import pickle
from collections import namedtuple
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

import networkx
import numpy
import plyscope
import pytest

ROADS = [("a", "b", 15.7), ("b", "c", 19.3), ("c", "d", 18.6), ("d", "e", 46.9), ("e", "a", 27.3)]


def town(length=float, population=int, key="length"):
    graph = networkx.MultiDiGraph()
    for start, end, metres in ROADS:
        graph.add_edge(start, end, **{key: length(metres)}, highway="lane\x07", oneway=False)
    for node, people in zip("abcde", (5, 70, 11, 300, 2), strict=True):
        graph.nodes[node]["population"] = population(people)
    return graph


def values(game):
    return {entry.move: entry.value for entry in plyscope.analyze(game).moves}


@pytest.mark.parametrize(
    "kind",
    [str, lambda n: Decimal(str(n)), numpy.float64, lambda n: str(n) if n > 19 else n],
    ids=["text", "decimal", "numpy", "mixed"],
)
def test_numbers_are_read_whatever_their_type(kind):
    right = values(town())
    assert right != values(plyscope.from_networkx(town(), length="none"))
    assert right != values(plyscope.from_networkx(town(), weight="none"))
    assert values(town(length=kind)) == values(town(population=kind)) == right


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (town(length=lambda n: "far"), "the length `far`"),
        (town(length=lambda n: [n, n]), "not a plain number"),
        (town(length=lambda n: timedelta(minutes=n)), "not a plain number"),
        (town(length=lambda n: n if n < 40 else None), "has no length"),
        (town(length=str, key="toll"), "which column has the lengths"),
        (town(population=bool), "the weight `True`"),
        (networkx.path_graph(["a", "a "]), "print alike"),
    ],
)
def test_what_is_no_number_is_refused(graph, cause):
    with pytest.raises(plyscope.InputError, match=cause):
        plyscope.open(graph)


def test_unread_text_is_not_kept_and_a_files_defaults_are():
    assert b"lane" not in pickle.dumps(plyscope.open(town()))
    graph = networkx.path_graph(3)
    graph.graph["node_default"] = {"population": 5}
    assert plyscope.solve(graph).value == 5


@pytest.mark.parametrize("key", ["label", "name", "Label"])
def test_a_move_is_a_node_and_never_its_label(key):
    star = networkx.convert_node_labels_to_integers(networkx.star_graph(4), 1, label_attribute=key)
    assert plyscope.solve(star, moves=[1]).value == -3


@dataclass(frozen=True)
class Uncompared:
    last: object = field(compare=False)


class Careless:
    __slots__ = ("last",)

    def __init__(self, last):
        self.last = last

    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


KINDS = [namedtuple(f"Took{taken}", []) for taken in range(4)]


@pytest.mark.parametrize(
    ("hide", "find"),
    [
        (Uncompared, lambda part: part.last),
        (lambda n: Uncompared({"taken": [n]}), lambda part: part.last["taken"][0]),
        (lambda n: Uncompared(numpy.array([n])), lambda part: part.last[0]),
        (lambda n: frozenset([Careless(n)]), lambda part: next(iter(part)).last),
        (lambda n: KINDS[n](), lambda part: KINDS.index(type(part))),
        (
            lambda n: [None, 1, True, 1.0][n],
            lambda part: {int: 1, bool: 2, float: 3}.get(type(part)),
        ),
    ],
)
def test_positions_that_only_compare_equal_are_told_apart(hide, find):
    class NoRepeats(plyscope.Rules):
        """Take one to three, but not the number just taken. Multiples of four lose."""

        def __init__(self, heap):
            self.heap = heap

        def start(self):
            return self.heap, 0, hide(0)

        def to_move(self, at):
            return at[1]

        def moves(self, at):
            return [n for n in (1, 2, 3) if n <= at[0] and n != find(at[2])]

        def play(self, at, n):
            return at[0] - n, 1 - at[1], hide(n)

        def score(self, at):
            return None if self.moves(at) else -1

    assert [plyscope.solve(NoRepeats(heap)).value for heap in range(8, 13)] == [-1, 1, 1, 1, -1]
    careless = NoRepeats(9)
    careless.key = lambda at: at
    with pytest.raises(plyscope.InputError, match="not one to one"):
        plyscope.solve(careless)


def test_chance_is_refused_even_where_openspiel_states_none():
    pytest.importorskip("pyspiel")
    with pytest.raises(plyscope.InputError, match="has chance"):
        plyscope.from_openspiel("chess(chess960=true)")
