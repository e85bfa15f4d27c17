"""Long work as a folder of shards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from plyscope._answer import Answer, scalars
from plyscope._games import Moves, Start, setup
from plyscope._measuring import PLAY, SelfPlay, ShogiPlayer, play
from plyscope._studies import Study
from plyscope._work import File, Json, Options, Time, ask, timed, usual

if TYPE_CHECKING:
    from distributed import Client

JOB = usual("job")


@dataclass(frozen=True, kw_only=True)
class JobStatus(Answer):
    """Where a job stands."""

    finished: bool
    known: dict[str, Any]
    """What is known so far. Of a solve: its `value`, `lower`, `upper` and `best_move`."""
    rounds: int
    done: int
    pending: list[str] = field(repr=False)
    """The names of the shards that are due."""
    nodes: int
    seconds: float
    """The shards' time on one core."""
    planning_seconds: float
    """The coordinator's CPU time."""
    projections: list[dict[str, Any]] = field(repr=False)
    summary: str = field(repr=False)
    result: SelfPlay | Study | dict[str, Any] | None = field(repr=False)
    """The answer, once a run or a merge has finished the job. Of a solve, it is as `known`."""

    def _rows(self) -> list[Json]:
        return [{**self.known, **scalars(self._json)}]


def job_status(json: Json) -> JobStatus:
    kind, result = json.pop("kind"), json["result"]
    if kind != "solve":
        result = SelfPlay._of(result) if kind == "selfplay" else Study._of(result)
    return JobStatus._of(json, result=result)


class Job:
    """A solve, a self-play run or a study, cut into shards that can run anywhere and resume.

    All its state is in its folder, which `plyscope job` reads too. `Job(folder)` is one that
    exists. Making one that is there already keeps it as it stands. Its game and players cannot be
    written in Python. Of the options, `memory` is what each shard of a new job gets.
    """

    def __init__(self, folder: File, /, **options: Unpack[Options]) -> None:
        self.folder = Path(folder)
        self._options = options

    @classmethod
    def solve(
        cls,
        folder: File,
        game: Start,
        /,
        *,
        position: str | None = None,
        moves: Moves | None = None,
        depth: int = JOB["split"]["depth"],
        width: int = JOB["split"]["width"],
        first: Sequence[int] = (),
        shard_nodes: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """A solve, whose shards search from at least `depth` plies down, `width` at a time.

        Whether the value reaches each of `first` is settled first, for bounds early on. A shard
        that passes `shard_nodes` is split; by default they grow with the job.
        """
        split = {
            "depth": depth,
            "width": width,
            "first_thresholds": [*first],
            "shard_nodes": shard_nodes,
        }
        return cls(folder, **options)._make({"solve": (setup(game, position, moves), split)})

    @classmethod
    def selfplay(
        cls,
        folder: File,
        game: Start,
        /,
        *,
        games: int = PLAY["games"],
        shard_games: int = JOB["shards"]["shard_games"],
        player: str | ShogiPlayer | None = None,
        challenger: str | ShogiPlayer | None = None,
        seed: int = PLAY["seed"],
        max_plies: int = PLAY["max_plies"],
        position: str | None = None,
        moves: Moves | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """A run of `plyscope.selfplay`, with `shard_games` in each shard."""
        fields = play(setup(game, position, moves), games, player, challenger, seed, max_plies)
        return cls(folder, **options)._make({"selfplay": (fields, shard_games)})

    @classmethod
    def study(cls, folder: File, file: File, /, **options: Unpack[Options]) -> Self:
        """A study file, with a cell in each shard."""
        return cls(folder, **options)._make({"study": file})

    def run(self, *, timeout: Time | None = None, share_table: bool = False) -> JobStatus:
        """Run shards on this machine's threads, until the job is finished or the time is up."""
        return self._ask({"run": {"dir": self.folder, "share_table": share_table}}, timeout)

    def run_on(self, client: Client, /) -> JobStatus:
        """Run the job to its end on a Dask cluster, whose workers need no shared file system."""
        from plyscope.dask import drive

        return drive(self, client)

    def merge(self) -> JobStatus:
        """Take in the results, then plan more shards or write the output."""
        return self._ask({"merge": {"dir": self.folder}})

    def status(self, *, cores: Sequence[int] = ()) -> JobStatus:
        """Change nothing, and project the job's time on each number of `cores`."""
        return self._ask({"status": {"dir": self.folder, "cores": [*cores]}})

    def run_shard(self, name: str) -> None:
        """Run one of the pending shards, on one thread."""
        request = {"job": {"shard": {"dir": self.folder, "name": name}}}
        ask(request, {**self._options, "threads": 1}, dict)

    def _make(self, work: Json) -> Self:
        self._ask({"new": (self.folder, work)})
        return self

    def _ask(self, step: Json, timeout: Time | None = None) -> JobStatus:
        return ask({"job": step}, timed(self._options, timeout), job_status)

    def __repr__(self) -> str:
        return f"Job({str(self.folder)!r})"
