"""Waiting for long calls: their options, their progress and Ctrl-C."""

import json
import logging
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, TypeVar

from plyscope import _native
from plyscope._errors import InputError, Interrupted, PlyscopeWarning, StoppedError

T = TypeVar("T")
Json: TypeAlias = dict[str, Any]
File: TypeAlias = str | os.PathLike[str]
Time: TypeAlias = float | str

MAX_THREADS = 1024
# These are in seconds.
TICK = 0.1
QUIET = 2.0
LIVE_PERIOD = 0.5
LOG_PERIOD = 15.0

log = logging.getLogger("plyscope")


@dataclass(frozen=True)
class Progress:
    """How far a call has come."""

    seconds: float
    stage: str
    share: tuple[int, int] | None
    """How much of the stage is done, and of how much."""
    nodes: int

    def __str__(self) -> str:
        share = self.share and "{:,} of {:,}".format(*self.share)
        parts = [f"{self.seconds:.0f} s", self.stage, share, self.nodes and f"{self.nodes:,} nodes"]
        return " | ".join(str(part) for part in parts if part)


class Options(TypedDict, total=False):
    """The keyword arguments that every question takes. No finished answer depends on them."""

    threads: int
    """By default one a core. Work that calls Python has one."""
    memory: int | str
    """The most for tables and databases, in bytes or as in `"512M"`. By default `"2G"`."""
    timeout: Time | None
    """When to stop and give what is known: in seconds, or as in `"10m"`."""
    cache_dir: File | None
    """Where databases and answers are kept. By default the user's cache folder; `None` for none."""
    progress: bool | Callable[[Progress], object]
    """`False` for silence, or a function to call ten times a second. By default, standard error."""


def check_options(options: Options) -> None:
    for unknown in options.keys() - Options.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    threads = options.get("threads")
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise InputError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")


def timed(options: Options, timeout: Time | None) -> Options:
    """The options of an object, for one call that may have a time of its own."""
    return options if timeout is None else {**options, "timeout": timeout}


def usual(question: str) -> Json:
    """The defaults of a request, which the commands share."""
    fields: Json = json.loads(_native.usual(question))
    return fields


def text(given: object) -> str | None:
    return None if given is None else str(given)


class Line:
    """Progress on standard error: a live line for a person, and a line now and then in a log."""

    def __init__(self) -> None:
        self.is_live = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self.due = QUIET if self.is_live else LOG_PERIOD
        self.width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self.due:
            return
        self.due = progress.seconds + (LIVE_PERIOD if self.is_live else LOG_PERIOD)
        line = "".join(letter if letter.isprintable() else "?" for letter in str(progress))
        if self.is_live:
            self.width = max(self.width, len(line))
            print(f"\r{line:{self.width}}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def showing(options: Options) -> Iterator[Callable[[Progress], object]]:
    """What shows a call's progress."""
    line, wanted = Line(), options.get("progress", True)
    try:
        yield wanted if callable(wanted) else line if wanted else lambda _: None
    finally:
        line.clear()


def warn(text: str) -> None:
    """Warn at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, PlyscopeWarning, stacklevel=level)


def relay(task: _native.Task) -> None:
    for is_warning, text in task.messages():
        (warn if is_warning else log.info)(text)


def wait(
    task: _native.Task, options: Options | None = None, convert: Callable[[Any], Any] | None = None
) -> Any:
    """Wait for a task without the interpreter's lock, and give its converted answer.

    Ctrl-C stops it and waits for what it has. A second one waits no longer.
    """
    started = time.monotonic()
    try:
        with showing(options or {}) as show:
            while (found := task.wait(TICK)) is None:
                relay(task)
                show(Progress(time.monotonic() - started, *task.progress()))
    except KeyboardInterrupt as interrupt:
        task.stop()
        try:
            while (found := task.wait(TICK)) is None:
                pass
        except StoppedError:
            raise interrupt from None
        raise Interrupted(convert(found) if convert else found) from None
    finally:
        task.stop()
        relay(task)
    return convert(found) if convert else found


def ask(
    request: Json,
    options: Options,
    convert: Callable[[Json], T],
    warm: _native.WarmSolver | None = None,
) -> T:
    """Put a request to the lab, and give its converted answer."""
    check_options(options)
    limits = options.get("threads"), text(options.get("memory")), text(options.get("timeout"))
    cache = options.get("cache_dir", "") is not None, options.get("cache_dir")

    def parse(found: tuple[str, list[bytes]]) -> T:
        return convert(json.loads(found[0]) | ({"arrays": found[1]} if found[1] else {}))

    answer: T = wait(_native.ask(request, *limits, *cache, warm), options, parse)
    return answer
