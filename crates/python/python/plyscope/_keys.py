"""Keys that hold all of a position, whatever its `==` leaves out."""

from collections.abc import Hashable, Mapping
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

from plyscope._errors import InputError

# No value of one of these equals a value of another. `True` and `1.0` equal `1`.
PLAIN = frozenset({int, str, bytes, type(None)})


def whole(part: Any) -> Hashable:
    """A value that equals that of another part only if their types and all their contents do."""
    kind: Any = type(part)
    if kind in PLAIN or kind in (tuple, frozenset) and PLAIN.issuperset(map(type, part)):
        plain: Hashable = part
        return plain
    if kind is tuple:
        return (kind, *map(whole, part))
    if kind in (bool, float) or isinstance(part, Enum) or kind.__eq__ is object.__eq__:
        return kind, part
    return kind, contents(part), whole(object.__getstate__(part))


def contents(part: Any) -> Hashable:
    """What an object holds beside its attributes."""
    if isinstance(part, tuple | list):
        return whole(tuple(part))
    if isinstance(part, set | frozenset):
        return frozenset(map(whole, part))
    if isinstance(part, Mapping):
        return whole(tuple(part.items()))
    if isinstance(part, Hashable):
        return part
    if is_dataclass(part):
        return None
    try:
        with memoryview(part) as view:
            return view.format, view.shape, view.tobytes()
    except (TypeError, ValueError):
        raise InputError(f"a position holds {part!r}, so the rules need a method `key`") from None
