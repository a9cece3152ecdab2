"""A long `classic` search of real processes, watched for growth in memory, descriptors and time while readers poll."""

import argparse
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from harness import LAMARCK, meets_limit, scratch, write_problem

NAMES = [f"p{i}" for i in range(10)]
PROBLEM = {
    "deterministic": True,
    "parameters": {name: {"range": [1, 100]} for name in NAMES},
    "stages": [{"name": "run", "run": ["/bin/true", *(f"{{{name}}}" for name in NAMES)]}],
}


@dataclass(frozen=True)
class Sample:
    trials: int
    seconds: float
    cpu_seconds: float
    megabytes: float
    descriptors: int
    log_megabytes: float


def count_trials(folder: Path) -> int:
    with closing(sqlite3.connect(f"file:{folder}/lamarck.db?mode=ro", uri=True, timeout=60)) as database:
        return int(database.execute("SELECT coalesce(max(id), 0) FROM trial").fetchone()[0])


def take_sample(folder: Path, pid: int) -> Sample:
    """Memory and descriptors are those of lamarck and its supervisors together."""
    family, kibibytes, descriptors = [pid], 0, 0
    for member in family:
        process = Path(f"/proc/{member}")
        with suppress(OSError, KeyError):
            status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
            if member == pid or (status["Name"].strip().startswith("stage-") and len(family) <= 3):
                kibibytes += int(status["VmRSS"].split()[0])
                descriptors += len(list((process / "fd").iterdir()))
                family += [int(one) for task in process.glob("task/*/children") for one in task.read_text().split()]
    cpu = sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}").glob("task/*/schedstat")) / 1e9
    log = sum(file.stat().st_size for file in folder.glob("lamarck.db-wal")) / 2**20
    return Sample(count_trials(folder), time.monotonic(), cpu, kibibytes / 1024, descriptors, log)


class Reader(threading.Thread):
    """Asks `status`, `best` or plain SQL in turn. Fewer trials than at the last look count as an error too."""

    def __init__(self, folder: Path, pause: float, over: threading.Event, seed: int) -> None:
        super().__init__()
        self.folder, self.pause, self.over, self.chance = folder, pause, over, random.Random(seed)
        self.polls = 0
        self.errors: list[str] = []

    def poll(self) -> int:
        command = self.chance.choice(["status", "best", "sql"])
        if command == "sql":
            return count_trials(self.folder)
        ended = subprocess.run([LAMARCK, command, "--json"], cwd=self.folder, capture_output=True, text=True)
        if ended.returncode != 0 or ended.stderr:
            raise RuntimeError(f"{command}: {ended.returncode}: {ended.stderr}")
        return int(json.loads(ended.stdout)["trials"])

    def run(self) -> None:
        seen = 0
        while not self.over.wait(self.chance.uniform(0, 2 * self.pause)):
            self.polls += 1
            try:
                before, seen = seen, self.poll()
                self.errors += [f"{seen} trials after {before}"] if seen < before else []
            except (RuntimeError, ValueError, sqlite3.Error) as error:
                self.errors.append(str(error))


def watch(folder: Path, process: subprocess.Popen[bytes]) -> list[Sample]:
    samples = []
    while process.poll() is None:
        with suppress(OSError):
            samples.append(take_sample(folder, process.pid))
        time.sleep(0.25)
    return samples


def summarise(samples: list[Sample], trials: int, tenth: int) -> Sample:
    """Medians over one tenth of the search, with the times for each evaluation."""
    within = [one for one in samples if tenth * trials <= 10 * one.trials < (tenth + 1) * trials]
    steps = [(a, b) for a, b in pairwise(within) if b.trials > a.trials]
    return Sample(
        within[-1].trials,
        statistics.median((b.seconds - a.seconds) / (b.trials - a.trials) for a, b in steps),
        statistics.median((b.cpu_seconds - a.cpu_seconds) / (b.trials - a.trials) for a, b in steps),
        statistics.median(one.megabytes for one in within),
        statistics.median_low(one.descriptors for one in within),
        max(one.log_megabytes for one in within),
    )


def soak(trials: int, readers: int, pause: float) -> tuple[list[Sample], list[Reader]]:
    over = threading.Event()
    with scratch() as folder:
        command = [LAMARCK, "tune", str(write_problem(folder, PROBLEM)), "--strategy=classic", "--populations=20"]
        process = subprocess.Popen(
            [*command, f"--budget={trials}"], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None and not any(folder.glob("lamarck-work/*/trial-*")):
            time.sleep(0.05)
        polling = [Reader(folder, pause, over, seed) for seed in range(readers)]
        try:
            for reader in polling:
                reader.start()
            samples = watch(folder, process)
        finally:
            over.set()
            process.terminate()
            for reader in polling:
                reader.join()
        if process.wait() != 0 or count_trials(folder) != trials:
            raise RuntimeError(f"the search ended with status {process.returncode} and {count_trials(folder)} trials")
    return samples, polling


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100_000)
    parser.add_argument("--readers", type=int, default=32)
    parser.add_argument("--pause", type=float, default=3, help="mean seconds between one reader's polls")
    options = parser.parse_args()
    samples, readers = soak(options.trials, options.readers, options.pause)
    tenths = [summarise(samples, options.trials, tenth) for tenth in range(10)]
    print("trials  ms each  CPU ms    MB  descriptors  log MB")
    for one in tenths:
        print(
            f"{one.trials:6}  {one.seconds * 1000:7.2f}  {one.cpu_seconds * 1000:6.2f}  {one.megabytes:4.1f}"
            f"  {one.descriptors:11}  {one.log_megabytes:6.0f}"
        )
    errors = [error for reader in readers for error in reader.errors]
    print(f"{sum(reader.polls for reader in readers)} polls", *errors[:5], sep="\n")
    # In the first tenth SQLite's cache of pages is still filling.
    early, late = tenths[1], tenths[-1]
    results = [
        meets_limit("readers' errors", len(errors), 0),
        meets_limit("memory, last tenth over second", late.megabytes / early.megabytes, 1.25),
        meets_limit("more descriptors", late.descriptors - early.descriptors, 0),
        meets_limit("time for an evaluation, last tenth over second", late.seconds / early.seconds, 1.25),
        meets_limit("CPU time likewise", late.cpu_seconds / early.cpu_seconds, 1.25),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
