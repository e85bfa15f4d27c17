"""scripts/slurm-job against a stand-in for `sbatch`."""

import os
import subprocess
import sys
from pathlib import Path

import plyscope
import pytest

SCRIPT = Path(__file__).resolve().parents[3] / "scripts" / "slurm-job"
FOLDER = "Ann's job; 100%a $(of course)"

# As Slurm does, it refuses an index of MaxArraySize, and fails after all tasks if any has failed.
# A task has none of the caller's environment, as under SBATCH_EXPORT=NONE.
SBATCH = """#!/bin/sh
echo "$*" >> submitted
for word; do
    case $word in --array=1-*) count=${word#--array=1-} ;; esac
    command=$word
done
[ "$count" -lt "$MAX_ARRAY_SIZE" ] || { echo "Invalid job array specification" >&2; exit 1; }
status=0
for task in $(seq "$count"); do
    ! eval "${FAILS:-false}" && env -i SLURM_ARRAY_TASK_ID=$task /bin/sh -c "$command" || status=1
done
exit $status
"""


@pytest.fixture
def slurm(tmp_path):
    package = Path(plyscope.__file__).parents[1]
    programs = {
        "sbatch": SBATCH,
        "plyscope": f'#!/bin/sh\nPYTHONPATH="{package}" exec "{sys.executable}" -m plyscope "$@"\n',
    }
    for name, text in programs.items():
        Path(name).write_text(text)
        Path(name).chmod(0o755)

    def run(shards, *options, **variables):
        job = plyscope.Job.selfplay(FOLDER, "hex:2x2", games=shards, shard_games=1, player="random")
        path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "MAX_ARRAY_SIZE": "1001", **variables}
        ended = subprocess.run([SCRIPT, FOLDER, *options], env=environment, capture_output=True)
        return ended, job.status(), Path("submitted").read_text().splitlines()

    return run


def test_it_outlasts_a_failed_task_and_more_shards_than_an_array_holds(slurm):
    once = '[ "$task" = 2 ] && mkdir failed'
    ended, status, submitted = slurm(7, "--time=5", MAX_ARRAY_SIZE="4", MOST="3", FAILS=once)
    assert (ended.returncode, status.finished, len(submitted)) == (0, True, 3)
    assert all("--time=5" in line and "100%%a $(of course)/slurm-%A" in line for line in submitted)


def test_it_keeps_to_slurms_usual_limit_and_tells_of_failure(slurm):
    ended, status, submitted = slurm(1200, FAILS="true")
    assert (ended.returncode, status.finished, len(submitted)) == (1, False, 3)
    assert "--array=1-1000 " in submitted[0] and b"no shard finished" in ended.stderr
