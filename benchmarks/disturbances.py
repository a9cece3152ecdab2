"""Whole searches on a simulated machine whose speed changes while they run."""

import argparse
import json
import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import meets_limit, output, scratch, write_problem

# It counts its runs in a file, and prints the line of that number from the machine's list of slowdowns.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
int main(int n, char** words) {
    FILE* log = fopen(words[1], "a");
    fputc('.', log);
    FILE* speeds = fopen(words[2], "r");
    double slowdown = 1;
    for (long run = ftell(log); run > 0 && fscanf(speeds, "%lf", &slowdown) == 1; --run) {}
    printf("time %f\\n", slowdown * (atoi(words[3]) == atoi(words[4]) ? 0.5 : 1));
}
"""
NOISE = 0.03
VALUES = 30
BUDGET = 50
RUNS = 150
"""About as many as a search makes, with its confirmation."""


@dataclass(frozen=True)
class Findings:
    claims_gain: bool
    fixes_inert: bool
    finds_best: bool


def slowdowns(change: str, seed: int) -> str:
    draws = random.Random(seed)
    sign = draws.choice([-1, 1])
    moment = draws.randrange(RUNS)
    levels = [3.0 ** (sign * (run > moment)) if change == "step" else 1.3 ** (sign * run / RUNS) for run in range(2000)]
    return "\n".join(f"{level * math.exp(draws.gauss(0, NOISE)):.5f}" for level in levels)


def tune(folder: Path, program: Path, speeds: str, space: dict[str, list[int]], best: int, seed: int) -> str:
    (folder / "speeds").write_text(speeds)
    run = [str(program), "{problem_dir}/runs", "{problem_dir}/speeds", "{a}", str(best)]
    stage = {"run": run, "metrics": {"time": {"regex": r"time (\S+)"}}}
    problem = write_problem(folder, {"parameters": space, "baseline": dict.fromkeys(space, 1), "stages": [stage]})
    return output(folder, "tune", problem, "--budget", BUDGET, "--seed", seed, "--json")


def try_seed(program: Path, change: str, seed: int) -> Findings:
    speeds = slowdowns(change, seed)
    with scratch() as folder:
        inert = json.loads(tune(folder, program, speeds, {name: [1, 2, 3, 4] for name in "abcde"}, 0, seed))
        output(folder, "knowledge", "export", "--output", "fixed.json")
        fixed = json.loads((folder / "fixed.json").read_text())
    best = 2 + seed % (VALUES - 1)
    with scratch() as folder:
        found = json.loads(tune(folder, program, speeds, {"a": list(range(1, VALUES + 1))}, best, seed))
    return Findings(inert["confirmation"]["significant"], bool(fixed), found["config"]["a"] == best)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    are_met = []
    with scratch() as folder, ThreadPoolExecutor(args.jobs) as pool:
        program = folder / "machine"
        subprocess.run(["cc", "-O1", "-xc", "-", "-o", program], input=PROGRAM, text=True, check=True)
        for change in ("step", "drift"):
            all_findings = list(pool.map(try_seed, [program] * len(seeds), [change] * len(seeds), seeds))
            for name, hits, limit in (
                ("a false gain", [one.claims_gain for one in all_findings], 5),
                ("an inert parameter is fixed", [one.fixes_inert for one in all_findings], 2),
                ("the best does not win", [not one.finds_best for one in all_findings], 5),
            ):
                where = [seed for seed, hit in zip(seeds, hits, strict=True) if hit]
                are_met.append(
                    meets_limit(f"{change}: {name}, seeds {where}", 100 * len(where) / len(seeds), limit, " %")
                )
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())
