"""Work that lives in folders: studies, the papers and the cache."""

import csv
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Unpack

from plyscope import _native
from plyscope._answer import Answer, rows_html, scalars
from plyscope._report import Figure, Style, Table, style_text
from plyscope._work import File, Json, Options, ask, check_options, wait


@dataclass(frozen=True, kw_only=True)
class Study(Answer):
    """What a study has found. `to_pandas` has every finding, as in `results.csv`."""

    cells: int
    finished: int
    kept: int
    """How many of the finished cells an earlier run had finished."""
    unfinished: int
    undecided: int
    """How many have only bounds, for the reason in their row."""
    refused: int
    folder: str
    verdicts: list[dict[str, str]] | None = field(repr=False)
    """On each published figure, if the study names any."""
    table: Table = field(repr=False)
    """The chosen measure, a cell each."""
    figure: Figure = field(repr=False)
    _tidy: Table = field(repr=False)

    def _rows(self) -> list[Json]:
        return self._tidy._records()

    def _shown(self) -> str:
        return self.table._repr_html_() + self.figure.svg()


def study(
    file: File,
    /,
    *,
    out: File | None = None,
    style: Style | None = None,
    **options: Unpack[Options],
) -> Study:
    """Run a study file, as `plyscope run` does.

    Its results go to `out`, or else to `NAME-results` beside `NAME.toml`. The cells that are
    finished there are not run again. `style` overrides the file's own.
    """
    fields = {"file": file, "out": out, "style": style_text(style)}
    return ask({"study": fields}, options, Study._of)


@dataclass(frozen=True, kw_only=True)
class Reproduction(Answer):
    """The verdicts on some papers. `to_pandas` has a row a published figure."""

    out: str
    """The folder of tables and figures."""
    papers: list[dict[str, Any]]
    """How many of each paper's figures have each verdict."""
    verdicts: list[dict[str, str]] = field(repr=False)

    def _rows(self) -> list[Json]:
        return self.verdicts

    def _shown(self) -> str:
        return rows_html(list(map(scalars, self.papers)))


def reproduce(
    papers: str | Iterable[str] = (),
    /,
    *,
    profile: Literal["quick", "full", "largest"] = "quick",
    out: File | None = None,
    **options: Unpack[Options],
) -> Reproduction:
    """Recompute some papers, such as `"shishido-hex"`, or all five, as `reproduce-tables` does.

    The files go to `out`, or else to `results/PROFILE`. The profile sets the default memory.
    """
    check_options(options)
    given = {"profile": profile, "out": out, **options}
    given.pop("progress", None)
    words = [f"--only={paper}" for paper in ([papers] if isinstance(papers, str) else papers)]
    for name, value in given.items():
        if value is not None:
            text = os.fspath(value) if isinstance(value, os.PathLike) else value
            words.append(f"--{name.replace('_', '-')}={text}")

    def convert(text: str) -> Reproduction:
        found = json.loads(text)
        done = {paper["paper"] for paper in found["papers"]}
        with Path(found["out"], "verdicts.csv").open(encoding="utf-8", newline="") as file:
            verdicts = [row for row in csv.DictReader(file) if row["paper"] in done]
        return Reproduction._of(found, verdicts=verdicts)

    answer: Reproduction = wait(_native.reproduce(["reproduce-tables", *words]), options, convert)
    return answer


@dataclass(frozen=True, kw_only=True)
class Cached(Answer):
    """What the cache folder holds. Its table has a row an entry."""

    folder: str | None
    cleared: bool
    bytes: int
    entries: list[dict[str, Any]] = field(repr=False)

    def _rows(self) -> list[Json]:
        return self.entries


def cache(*, clear: bool = False, **options: Unpack[Options]) -> Cached:
    """List the databases, tablebases and answers in the cache folder, and perhaps remove them."""
    return ask({"cache": {"clear": clear}}, options, Cached._of)
