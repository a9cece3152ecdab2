"""The referee's suites on replayed tables, each with its standard errors and against its targets."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import LAMARCK, ROOT

SUITES = ["search", "hard", "noisy", "seconds", "unseen", "thesis", "transfer", "inherit", "cold", "misled"]
# `unseen` takes its three sizes in turn.
SEEDS_PER_BATCH = 3


def scores_of(referee: Path, words: list[str], first_seed: int) -> dict[str, float]:
    """The means of one batch of seeds, by column."""
    options = [f"--lamarck={LAMARCK}", f"--seeds={SEEDS_PER_BATCH}", f"--first-seed={first_seed}"]
    command = [sys.executable, str(referee / "referee.py"), *words, *options]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout.splitlines()
    means = next(line.split()[1:] for line in lines if line.startswith("mean "))
    return dict(zip(lines[0].split(), map(float, means), strict=True))


def batches_of(referee: Path, words: list[str], seeds: range) -> list[dict[str, float]]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(lambda seed: scores_of(referee, words, seed), seeds[::SEEDS_PER_BATCH]))


def meets_targets(referee: Path, suite: str, seeds: range) -> bool:
    """`cold` is `inherit` without inheritance."""
    batches = batches_of(referee, ["inherit", "--extra=--no-inherit"] if suite == "cold" else [suite], seeds)
    targets = json.loads((referee / "targets.json").read_text()).get(suite, {})
    is_met = True
    for column in batches[0]:
        scores = [batch[column] for batch in batches]
        mean, error = statistics.mean(scores), statistics.stdev(scores) / math.sqrt(len(scores))
        target = f" (target {targets[column]})" if column in targets else ""
        print(f"{suite}, {column}: {mean:.1f} ± {error:.1f}{target}", flush=True)
        is_met = is_met and mean >= targets.get(column, 0)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES, help="%(default)s")
    parser.add_argument("--reference", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--seeds", type=int, default=30, help="at least 6, and a multiple of 3")
    parser.add_argument("--first-seed", type=int, default=1001, help="beyond those that designs were compared on")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    results = [meets_targets(args.reference / "bench", suite, seeds) for suite in args.suites]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
