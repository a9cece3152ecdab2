"""What watching the stages costs, beside an earlier lamarck that does not watch them."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from harness import LAMARCK, ROOT, meets_limit, scratch, write_problem

OPENED_FILES = 100_000
DEPENDENCIES = 5_000
OPENER = """#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char** words) {
    char name[4096];
    for (int i = 0; i < atoi(words[2]); ++i) {
        snprintf(name, sizeof name, "%s/%d", words[1], i);
        if (close(open(name, O_RDONLY)) != 0) return 1;
    }
}
"""

Measure = Callable[[str], float]
"""Gives seconds, for one of the two programs."""


def call(program: str, folder: Path, *arguments: str) -> str:
    return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


def seconds_of(program: str, folder: Path, *arguments: str) -> float:
    started = time.perf_counter()
    call(program, folder, *arguments)
    return time.perf_counter() - started


def in_turns(programs: Sequence[str], measure: Measure, rounds: int) -> list[tuple[float, float]]:
    """The two take turns at going first."""
    pairs = []
    for turn in range(rounds):
        seconds = {program: measure(program) for program in programs[:: -1 if turn % 2 else 1]}
        pairs.append((seconds[programs[0]], seconds[programs[1]]))
    return pairs


def ratio_of(label: str, pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    """The mean ratio and its standard error."""
    ratios = [new / old for old, new in pairs]
    mean, error = statistics.mean(ratios), statistics.stdev(ratios) / len(ratios) ** 0.5
    old, new = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(f"{label}: {old:.4g} s earlier, {new:.4g} s now, ratio {mean:.3f} ± {error:.3f} in {len(pairs)} pairs")
    return mean, error


def one_value(stages: Sequence[Mapping[str, object]], **keys: object) -> dict[str, object]:
    return {"deterministic": True, "parameters": {"x": [1]}, "stages": stages, **keys}


def build_seconds(program: str) -> float:
    """A whole search of one trial, so that the record, the cache and the database count too."""
    line = f"c++ -std=c++20 -O2 -DLAMARCK_VERSION=__VERSION__ -I{ROOT} -c {ROOT}/support/*.cpp && ar rc support.a *.o"
    with scratch() as folder:
        write_problem(folder, one_value([{"shell": line, "produces": "support.a"}, {"run": ["true"]}]))
        return seconds_of(program, folder, "tune", "problem.json")


def make_files(folder: Path) -> list[str]:
    """Gives the command that opens as many of them as a further argument says."""
    (folder / "files").mkdir()
    for number in range(OPENED_FILES):
        (folder / "files" / str(number)).write_text(f"{number}\n")
    subprocess.run(["cc", "-O2", "-xc", "-", "-o", "opener"], cwd=folder, input=OPENER, text=True, check=True)
    return [str(folder / "opener"), str(folder / "files")]


def timed_run_seconds(program: str, opener: Sequence[str]) -> float:
    with scratch() as folder:
        stages = [{"run": [*opener, str(OPENED_FILES)]}]
        write_problem(folder, one_value(stages, deterministic=False, repetitions=5, warmup=1))
        return float(json.loads(call(program, folder, "tune", "problem.json", "--json"))["metrics"]["time"])


def checking_milliseconds(opener: Sequence[str], rounds: int) -> float:
    """How much longer `best` takes where the stage has read that many files than where it has read one."""
    with scratch() as few, scratch() as many:
        for folder, count in ((few, 1), (many, DEPENDENCIES)):
            write_problem(folder, one_value([{"run": [*opener, str(count)]}]))
            call(LAMARCK, folder, "tune", "problem.json")
            assert json.loads(call(LAMARCK, folder, "best", "--json"))["current"]
        more = [seconds_of(LAMARCK, many, "best") - seconds_of(LAMARCK, few, "best") for _ in range(rounds)]
    print(f"checking {DEPENDENCIES} files: {1000 * min(more):.1f} to {1000 * max(more):.1f} ms in {rounds} rounds")
    return 1000 * statistics.median(more)


def trivial_seconds(program: str, has_build: bool) -> float:
    """Of one evaluation."""
    trials = 1000
    build = [{"shell": "echo > app", "produces": "app"}] if has_build else []
    with scratch() as folder:
        write_problem(folder, one_value([*build, {"run": ["true", "{x}"]}], parameters={"x": {"range": [1, 10**6]}}))
        arguments = ("tune", "problem.json", "--strategy", "random", "--seed", "1", "--budget", str(trials))
        return seconds_of(program, folder, *arguments) / trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the program of release 0.1.0")
    parser.add_argument("--rounds", type=int, default=8)
    options = parser.parse_args()
    programs = [str(options.earlier.resolve()), LAMARCK]
    build, _ = ratio_of("C++ build", in_turns(programs, build_seconds, options.rounds))
    results = [meets_limit("added to a build", 100 * (build - 1), 5, " %")]
    with scratch() as folder:
        opener = make_files(folder)
        pairs = in_turns(programs, lambda program: timed_run_seconds(program, opener), options.rounds)
        run, error = ratio_of(f"timed run that opens {OPENED_FILES} files", pairs)
        results.append(meets_limit("added to a timed run, in standard errors", (run - 1) / error, 2))
        results.append(meets_limit("checking unchanged files", checking_milliseconds(opener, 15), 50, " ms"))
    for label, measure in (
        ("trivial evaluation", lambda program: trivial_seconds(program, False)),
        ("the same with a cached build", lambda program: trivial_seconds(program, True)),
    ):
        pairs = in_turns(programs, measure, options.rounds)
        ratio_of(label, pairs)
        results.append(
            meets_limit(f"{label}, command included", 1000 * statistics.median(new for _, new in pairs), 3, " ms")
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
