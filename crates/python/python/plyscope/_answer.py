"""What all answers can do."""

from __future__ import annotations

import html
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from plyscope._report import Figure, Table, data_frame, html_table
from plyscope._work import Json

if TYPE_CHECKING:
    import pandas

Interval: TypeAlias = list[float] | None
"""The two ends of a 95% interval."""
ATTACHED = {"figure": Figure, "table": Table, "_tidy": Table, "page": str}
"""What comes with an answer, as text, and is no part of its JSON."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer. Its attributes have the names that `--json` prints, and it pickles."""

    _json: Json = field(repr=False, compare=False)

    @classmethod
    def _of(cls, json: Json, **converted: object) -> Self:
        known: Json = {own.name: json.get(own.name) for own in fields(cls)}
        for name in known.keys() & ATTACHED:
            known[name] = (text := json.pop(name, None)) and ATTACHED[name](text)
        return cls(**{**known, **converted, "_json": json})

    def to_dict(self) -> dict[str, Any]:
        """All of the answer, as plain lists, numbers and texts."""
        return dict(self._json)

    def to_pandas(self) -> pandas.DataFrame:
        """The answer as a table."""
        return data_frame(self._rows())

    def _rows(self) -> list[Json]:
        return [scalars(self._json)]

    def _heading(self) -> str:
        return ""

    def _shown(self) -> str:
        return rows_html(self._rows())

    def _repr_html_(self) -> str:
        return f"<p>{html.escape(self._heading())}</p>{self._shown()}"


def scalars(json: Json) -> Json:
    return {name: value for name, value in json.items() if not isinstance(value, list | dict)}


def rows_html(rows: list[Json]) -> str:
    names = list({name: None for row in rows for name in row})
    return html_table(names, [[row.get(name) for name in names] for row in rows])


def ends(interval: Interval) -> Json:
    low, high = interval or (None, None)
    return {"low": low, "high": high}


def measure_rows(json: Mapping[str, Any]) -> list[Json]:
    """A row for each measure that has an interval beside it."""
    names = (name for name in json if f"{name}_interval" in json and json[name] is not None)
    return [{"measure": n, "value": json[n], **ends(json[f"{n}_interval"])} for n in names]
