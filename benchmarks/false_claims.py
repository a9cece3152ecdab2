"""How often a search claims a gain that is not there, and how often its interval holds the true speed-up.

The simulations replay tables with 10 % log-normal jitter, in which one run in twenty takes twice as long.
"""

import argparse
import csv
import itertools
import json
import math
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, meets_limit, output, scratch, write_problem

NAMES = ("a", "b", "c")
VALUES = range(4)
ROWS_EACH = 80
BUDGET = 30
Truth = Callable[[tuple[int, ...]], float]


@dataclass(frozen=True)
class Claim:
    winner: tuple[int, ...]
    is_significant: bool
    low: float
    high: float


def search(folder: Path, keys: dict[str, object], seed: int, budget: int) -> Claim:
    space = {"parameters": dict.fromkeys(NAMES, tuple(VALUES)), "baseline": dict.fromkeys(NAMES, 0)}
    problem = write_problem(folder, {**space, "deterministic": False, **keys})
    answer = json.loads(output(folder, "tune", problem, "--budget", budget, "--seed", seed, "--json"))
    confirmation = answer["confirmation"]
    low, high = confirmation["interval"]
    return Claim(tuple(answer["config"][name] for name in NAMES), confirmation["significant"], low, high or math.inf)


def simulate(truth: Truth, seed: int) -> Claim:
    draw = random.Random(seed)
    with scratch() as folder:
        with (folder / "runs.csv").open("w", newline="") as file:
            rows = csv.writer(file)
            rows.writerow([*NAMES, "time"])
            for values, _ in itertools.product(itertools.product(VALUES, repeat=len(NAMES)), range(ROWS_EACH)):
                rows.writerow([*values, truth(values) * draw.lognormvariate(0, 0.1) * (1 + (draw.random() < 0.05))])
        return search(folder, {"table": "runs.csv"}, seed, BUDGET)


def sloped(seed: int) -> Truth:
    """Effects about as large as the noise, where the luckiest finalist is most easily overrated."""
    draw = random.Random(-seed)
    effects = [[draw.gauss(0, 0.08) for _ in VALUES] for _ in NAMES]
    return lambda values: math.exp(sum(effect[value] for effect, value in zip(effects, values, strict=True)))


def live(seed: int) -> Claim:
    """A real kernel, with parameters that reach only a variable which it never reads."""
    source = ROOT / "examples" / "kernels" / "stencil.c"
    stages = [
        {"run": ["cc", "-O2", str(source), "-o", "kernel", "-lm"], "produces": "kernel"},
        {"run": ["./kernel", "200", "200"], "env": {"UNREAD": "{a}{b}{c}"}},
    ]
    with scratch() as folder:
        return search(folder, {"stages": stages}, seed, BUDGET // 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=200)
    parser.add_argument("--live", type=int, default=20)
    args = parser.parse_args()
    seeds = range(1, args.simulations + 1)
    false = sum(simulate(lambda _: 1, seed).is_significant for seed in seeds)
    missed = 0
    for seed in seeds:
        truth = sloped(seed)
        claim = simulate(truth, seed)
        missed += not claim.low <= truth((0,) * len(NAMES)) / truth(claim.winner) <= claim.high
    print(f"live: a gain was claimed in {sum(live(seed).is_significant for seed in range(args.live))} of {args.live}")
    results = [
        meets_limit("gains claimed where there is none", 100 * false / len(seeds), 5, " %"),
        meets_limit("intervals that miss the true speed-up", 100 * missed / len(seeds), 10, " %"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
