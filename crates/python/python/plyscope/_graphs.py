"""NetworkX and OSMnx graphs as boards of the Voronoi game."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any, Literal
from xml.etree import ElementTree

from plyscope import _games
from plyscope._errors import InputError
from plyscope._native import Game

FILE = "networkx.graphml"
# In a file, these keys would name the nodes. Here a node is its own name.
NAMING = ("name", "label")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def graphml(graph: Any, is_kept: Callable[[Any, Any], bool]) -> str:
    """The graph with the attributes that are kept. NetworkX's writer refuses OSMnx's."""
    root, body = ElementTree.Element("graphml"), ElementTree.Element("graph")
    keys: dict[tuple[str, str], str] = {}

    def describe(element: ElementTree.Element, attributes: Mapping[Any, Any]) -> None:
        # `read_graphml` keeps a file's defaults apart.
        for name, value in {**graph.graph.get(f"{element.tag}_default", {}), **attributes}.items():
            is_naming = element.tag == "node" and str(name).lower() in NAMING
            if value is not None and not is_naming and is_kept(name, value):
                key = keys.setdefault((element.tag, str(name)), f"d{len(keys)}")
                text = NOT_IN_XML.sub("\ufffd", str(value))
                ElementTree.SubElement(element, "data", key=key).text = text

    if len({str(node).strip() for node in graph.nodes}) < len(graph.nodes):
        raise InputError("two of the graph's nodes print alike, so moves could not name them")
    stated = graph.graph.items()
    describe(body, {name: value for name, value in stated if name == "crs" or is_number(value)})
    for node, attributes in graph.nodes(data=True):
        pos = attributes.get("pos")
        point = {} if pos is None or isinstance(pos, str) else dict(zip("xy", pos, strict=False))
        describe(ElementTree.SubElement(body, "node", id=str(node)), point | attributes)
    for source, target, attributes in graph.edges(data=True):
        edge = ElementTree.SubElement(body, "edge", source=str(source), target=str(target))
        describe(edge, attributes)
    for (owner, name), key in keys.items():
        ElementTree.SubElement(root, "key", {"id": key, "for": owner, "attr.name": name})
    root.append(body)
    return ElementTree.tostring(root, encoding="unicode")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def from_networkx(
    graph: Any,
    *,
    length: str | None = None,
    weight: str | None = None,
    rounds: int = 1,
    players: int = 2,
    goal: Literal["lead", "territory"] = "lead",
    misere: bool = False,
) -> Game:
    """The Voronoi game on a NetworkX or OSMnx graph, which is read as a GraphML file would be.

    A move is a node, or its text. `length` names the edges' attribute and `weight` the nodes',
    where known names such as `length`, `weight` or `population` do not settle it; `"none"` counts
    each as 1. A number may be text or a `Decimal`. `Game.notes` says what was read. Nodes are drawn
    at their `x` and `y`, or `pos`.
    """
    if not _games.is_graph(graph):
        raise TypeError(f"from_networkx takes a NetworkX graph, not {graph!r}")
    items = [f"graph={FILE}", f"rounds={rounds:d}", f"players={players:d}", f"goal={goal}"]
    items += [f'{key}="{name}"' for key, name in (("length", length), ("weight", weight)) if name]
    items += ["misere"] * misere
    spec = "voronoi:" + ",".join(items)
    whole = graphml(graph, lambda name, value: True)
    game = _games.open_kept(spec, {FILE: whole})
    # Text that was not read, such as a street's geometry, stays out of pickles, jobs and digests.
    short = graphml(graph, lambda name, value: name in ("crs", length, weight) or is_number(value))
    with suppress(InputError):
        if short != whole and (same := _games.open_kept(spec, {FILE: short})).notes == game.notes:
            return same
    return game
