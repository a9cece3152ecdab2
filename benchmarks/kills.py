"""Kills a campaign at random moments, and looks after each SIGKILL for lost trials, doubles and stray processes."""

import argparse
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from harness import LAMARCK, meets_limit, output, run, scratch

PROBLEMS = ["first", "second", "third"]
JOBS = 3
TRIALS_PER_KILL = 5

# Each stage leaves a child in a session of its own, which would outlive the benchmark.
BUILD = "setsid sleep 600 & echo {x} {y} > program"
MEASURE = "setsid sleep 600 & echo NAME {x} {y} >> {problem_dir}/calls; sleep 0.01; echo t=$((1 + {x} % 7 + {y} % 5))"

Trial = tuple[int, int, str, str]


def write_problems(folder: Path) -> None:
    for name in PROBLEMS:
        measure = {"shell": MEASURE.replace("NAME", name), "metrics": {"time": {"regex": "t=(.+)"}}}
        problem = {
            "deterministic": True,
            "parameters": {"x": {"range": [1, 1000]}, "y": {"range": [1, 1000]}},
            "stages": [
                {"name": "build", "shell": BUILD, "produces": ["program"], "inputs": []},
                {"name": "measure", "exclusive": False, "inputs": [], **measure},
            ],
        }
        (folder / f"{name}.json").write_text(json.dumps(problem))


def committed(folder: Path) -> set[Trial]:
    """Looks at a copy, so that it is lamarck that has to recover the original."""
    with scratch() as aside:
        for name in ["lamarck.db", "lamarck.db-wal", "lamarck.db-journal"]:
            with suppress(FileNotFoundError):
                (aside / name).write_bytes((folder / name).read_bytes())
        with closing(sqlite3.connect(aside / "lamarck.db")) as database:
            if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise RuntimeError("the database is damaged")
            if not database.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
                return set()
            return set(database.execute("SELECT id, search, config, metrics FROM trial"))


def marked_processes(mark: str) -> list[int]:
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark.encode() in (entry / "environ").read_bytes():
                found.append(int(entry.name))
    return found


def end_strays(mark: str) -> int:
    """Those that are still there after the supervisors have had time to clear up."""
    deadline = time.monotonic() + 5
    while (strays := marked_processes(mark)) and time.monotonic() < deadline:
        time.sleep(0.02)
    for pid in strays:
        os.kill(pid, signal.SIGKILL)
    return len(strays)


def size_of(file: Path) -> int:
    return file.stat().st_size if file.exists() else -1


def kill_once(folder: Path, command: list[str], sign: str, delay: float) -> tuple[set[int], bool]:
    """Kills `delay` seconds after the file `sign` has appeared or grown.

    Gives the trials that lamarck reported, and whether it was still running to be killed.
    """
    environment = {**os.environ, "BENCHMARK_MARK": str(folder)}
    (folder / "log").unlink(missing_ok=True)
    before = size_of(folder / sign)
    with (folder / "log").open("w+") as log:
        process = subprocess.Popen([LAMARCK, *command], cwd=folder, env=environment, stdout=log, stderr=log)
        while size_of(folder / sign) == before and process.poll() is None:
            time.sleep(0.002)
        time.sleep(delay)
        process.kill()
        status = process.wait()
        log.seek(0)
        text = log.read()
    if status > 0:
        raise RuntimeError(text)
    reports = [line.split("] trial ")[1] for line in text.splitlines() if "] trial " in line]
    return {int(report.split(":")[0]) for report in reports}, status < 0


def choose_moment(chance: random.Random, has_begun: bool, kills: int) -> tuple[str, float]:
    """While the database is made, while it is recovered and the search replayed, or among the evaluations."""
    if not has_begun:
        return "lamarck.db", chance.uniform(0, 0.005 * (kills + 1))
    return "log" if chance.random() < 0.3 else "calls", chance.uniform(0, 0.2)


def is_stored(folder: Path) -> bool:
    with suppress(subprocess.CalledProcessError):
        return bool(json.loads(output(folder, "status", "--json"))["campaigns"])
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    budget = options.kills * TRIALS_PER_KILL
    start = ["tune", *(f"{name}.json" for name in PROBLEMS), f"--budget={budget}", f"--jobs={JOBS}"]
    start += ["--strategy=classic", "--populations=4", "--seed=1"]
    known: set[Trial] = set()
    kills = lost = strays = 0
    with scratch() as folder:
        write_problems(folder)
        has_begun = False
        while kills < options.kills:
            command = ["resume", f"--budget={budget}"] if has_begun else start
            reported, was_killed = kill_once(folder, command, *choose_moment(chance, has_begun, kills))
            strays += end_strays(f"BENCHMARK_MARK={folder}")
            now = committed(folder)
            lost += len(known - now) + len(reported - {trial[0] for trial in now})
            known, kills, has_begun = now, kills + was_killed, has_begun or is_stored(folder)
            budget += 0 if was_killed else 10 * TRIALS_PER_KILL
        print(f"{kills} kills, with {len(known)} of {budget} trials done by the last")
        run(folder, "resume", "--budget", budget)
        final = committed(folder)
        calls = (folder / "calls").read_text().splitlines()
    doubled = sum(count - 1 for count in Counter(trial[1:3] for trial in final).values())
    results = [
        meets_limit("committed trials lost", lost + len(known - final), 0),
        meets_limit("trials doubled", doubled, 0),
        meets_limit("trials off the budget", abs(len(final) - budget), 0),
        meets_limit("processes left", strays, 0),
        meets_limit("runs repeated for each kill", (len(calls) - len(set(calls))) / kills, JOBS),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
