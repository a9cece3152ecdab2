"""What the benchmarks share: the program, scratch folders, and a driver for `lamarck ask-tell`."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAMARCK = os.environ.get("LAMARCK", str(ROOT / "build" / "lamarck"))

Scalar = bool | int | float | str
Config = dict[str, Scalar]
Measure = Callable[[Config], float | None]
"""Gives a configuration's time, or None where it fails."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Search:
    times: list[float | None]
    usage: Usage

    def best_after(self, evaluations: int) -> float:
        return min((t for t in self.times[:evaluations] if t is not None), default=float("inf"))


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="lamarck-benchmark-") as folder:
        yield Path(folder)


def write_problem(folder: Path, problem: Mapping[str, object]) -> Path:
    file = folder / "problem.json"
    file.write_text(json.dumps(problem))
    return file


def reap(process: subprocess.Popen[str], started: float) -> Usage:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Usage(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run(folder: Path, *arguments: object) -> Usage:
    """Runs lamarck in `folder`, without its output."""
    started = time.perf_counter()
    command = [LAMARCK, *map(str, arguments)]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True)
    return reap(process, started)


def output(folder: Path, *arguments: object) -> str:
    command = [LAMARCK, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, check=True
    ).stdout


def ask_tell(problem: Path, measure: Measure, budget: int, options: Sequence[object] = ()) -> Search:
    """Answers in the order of asking. The database is beside the problem file."""
    started = time.perf_counter()
    command = [LAMARCK, "ask-tell", problem.name, "--budget", str(budget), *map(str, options)]
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        command, cwd=problem.parent, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    )
    assert process.stdin and process.stdout
    times = []
    with process.stdin, process.stdout:
        for ask in map(json.loads, process.stdout):
            if "best" in ask:
                break
            times.append(measure(ask["config"]))
            key, value = ("status", "run_failed") if times[-1] is None else ("metrics", {"time": times[-1]})
            print(json.dumps({"id": ask["id"], key: value}), file=process.stdin, flush=True)
    return Search(times, reap(process, started))


def meets_limit(label: str, value: float, limit: float, unit: str = "") -> bool:
    is_met = value <= limit
    print(f"{label}: {value:.3g}{unit} (at most {limit:g}{unit}): {'met' if is_met else 'MISSED'}")
    return is_met
