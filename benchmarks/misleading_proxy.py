"""What a proxy costs whose results are upside down, on the referee's suite `seconds`.

The suite's scores without proxies are interpolated over the logarithm of the time, which tells when a search without
them has the result that the misled one has at the end of its time.
"""

import argparse
import csv
import math
import shutil
import statistics
import sys
from itertools import pairwise
from pathlib import Path

from harness import ROOT, meets_limit, scratch
from replayed import SEEDS_PER_BATCH, batches_of


def write_inverted(tables: Path, folder: Path) -> None:
    """The smaller sizes keep their times, but the slowest configuration gets that of the quickest, and so on."""
    for family in ("openmp", "syr2k"):
        shutil.copytree(tables / family, folder / family)
    for file in folder.glob("*/*.csv"):
        if not file.stem.endswith("large"):
            rows = list(csv.DictReader(file.read_text().splitlines()))
            ranked = sorted((row for row in rows if row["status"] == "ok"), key=lambda row: float(row["time"]))
            for row, time in zip(ranked, [row["time"] for row in reversed(ranked)], strict=True):
                row["time"] = time
            with file.open("w", newline="") as stream:
                writer = csv.DictWriter(stream, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)


def curve_of(label: str, referee: Path, seeds: range, *options: str) -> dict[int, float]:
    batches = batches_of(referee, ["seconds", *options], seeds)
    curve = {}
    for column in batches[0]:
        scores = [batch[column] for batch in batches]
        curve[int(column)] = statistics.mean(scores)
        print(f"{label}, {column}: {curve[int(column)]:.1f} ± {statistics.stdev(scores) / math.sqrt(len(scores)):.1f}")
    return curve


def time_for(score: float, curve: dict[int, float]) -> float:
    """Beyond the curve's ends, its first or last piece goes on."""
    pieces = list(pairwise(curve.items()))
    (early, low), (late, high) = next((piece for piece in pieces if score <= piece[1][1]), pieces[-1])
    return early * math.pow(late / early, (score - low) / (high - low))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--seeds", type=int, default=30, help=f"a multiple of {SEEDS_PER_BATCH}")
    parser.add_argument("--first-seed", type=int, default=1001)
    args = parser.parse_args()
    referee, seeds = args.reference / "bench", range(args.first_seed, args.first_seed + args.seeds)
    alone = curve_of("without proxies", referee, seeds, "--extra=--no-inherit")
    with scratch() as folder:
        write_inverted(args.reference / "tables", folder)
        misled = curve_of("misled", referee, seeds, f"--tables={folder}")
    results = [
        meets_limit(f"time for the result of {runs} runs", runs / time_for(score, alone), 1.15)
        for runs, score in misled.items()
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
