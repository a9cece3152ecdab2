"""The strategies on the Poisson example, live. Their winners then meet in one interleaved comparison."""

import argparse
import json
import os
import statistics
import sys
from pathlib import Path

from harness import ROOT, output, scratch

PROBLEM = ROOT / "examples" / "poisson" / "2d-const.json"
STRATEGIES = ["random", "classic", "guided"]


def winner_of(folder: Path, strategy: str, seed: int, budget: int) -> str:
    database = folder / f"{strategy}{seed}.db"
    options = ["--strategy", strategy, "--seed", seed, "--budget", budget, "--jobs", len(os.sched_getaffinity(0))]
    command: list[object] = ["resume"] if database.exists() else ["tune", PROBLEM, *options]
    return json.dumps(json.loads(output(folder, *command, "--db", database, "--json"))["config"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--budget", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder for the databases; searches that it holds are resumed")
    args = parser.parse_args()
    searches = [(strategy, seed) for seed in range(1, args.seeds + 1) for strategy in STRATEGIES]
    with scratch() as folder:
        winners = [winner_of((args.keep or folder).resolve(), *search, args.budget) for search in searches]
        entrants = json.loads(output(folder, "compare", PROBLEM, "baseline", *winners, "--json"))["entrants"][1:]
    means = {}
    for index, strategy in enumerate(STRATEGIES):
        speedups = [entrant["speedup"] for entrant in entrants[index :: len(STRATEGIES)]]
        means[strategy] = statistics.geometric_mean(speedups)
        print(f"{strategy:8} speed-up {means[strategy]:.2f}, by seed:", *(f"{speedup:.2f}" for speedup in speedups))
    return 0 if max(means, key=means.__getitem__) == "guided" else 1


if __name__ == "__main__":
    sys.exit(main())
