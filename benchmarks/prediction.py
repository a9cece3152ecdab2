"""Errors and intervals of `lamarck predict` on kernels that it has not seen, on the OpenDwarfs and Rodinia data."""

import argparse
import csv
import json
import statistics
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, meets_limit, output

DWARFS = ["aiwc_features.csv", "aiwc_times.csv"]
BY_APPLICATION = ["--kernel-column", "application", "--key-column", "kernel", "--key-column", "size"]


@dataclass(frozen=True)
class Pair:
    source: str
    target: str
    error: float
    baselines: dict[str, float]
    coverage: float
    right_platform: float
    models: list[str]


def evaluate(folder: Path, arguments: list[str], source: str) -> list[Pair]:
    """From one platform to all others. The figures are percentages."""
    answer = json.loads(output(folder, "predict", *arguments, "--from", source, "--evaluate", "--json"))
    pairs = []
    for model in answer["models"]:
        held = model["evaluation"]["held_out"]
        pairs.append(
            Pair(
                source,
                model["to"],
                100 * statistics.median(abs(case["value"] / case["measured"] - 1) for case in held),
                {name: 100 * error for name, error in model["evaluation"]["baselines"].items()},
                100 * statistics.mean(case["low"] <= case["measured"] <= case["high"] for case in held),
                100 * model["evaluation"]["right_platform"],
                list({case["kernel"]: case["model"] for case in held}.values()),
            )
        )
    return pairs


def judge(name: str, pairs: list[Pair], limit: float, reference: dict[tuple[str, str], dict[str, str]]) -> bool:
    is_met = meets_limit(
        f"{name}, median error of {len(pairs)} pairs", statistics.median(p.error for p in pairs), limit, " %"
    )
    for baseline in pairs[0].baselines:
        errors = [pair.baselines[baseline] for pair in pairs]
        equal = sum(abs(p.baselines[baseline] - float(reference[p.source, p.target][baseline])) <= 0.051 for p in pairs)
        beaten = sum(pair.error < pair.baselines[baseline] - 1e-6 for pair in pairs)
        better = sum(pair.error > pair.baselines[baseline] + 1e-6 for pair in pairs)
        print(
            f"  {baseline}: {statistics.median(errors):.1f} %, worse than lamarck in {beaten} and better in {better}; "
            f"{equal} equal the reference"
        )
        is_met &= baseline != "ratio" or equal == len(pairs)
    coverages = [pair.coverage for pair in pairs]
    is_calibrated = 70 <= statistics.mean(coverages) <= 90
    print(
        f"  80 % intervals cover {statistics.mean(coverages):.1f} % (70 to 90 %): "
        f"{'met' if is_calibrated else 'MISSED'}; "
        f"single pairs {min(coverages):.0f} to {max(coverages):.0f} %, {sum(70 <= c <= 90 for c in coverages)} within"
    )
    print(f"  the faster platform is named in {statistics.mean(pair.right_platform for pair in pairs):.1f} %")
    print("  chosen:", dict(Counter(model for pair in pairs for model in pair.models).most_common()))
    return is_met and is_calibrated


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "samples" / "counters")
    folder = parser.parse_args().data
    with (folder / "reference_baselines.csv").open() as file:
        reference = {(row["source"], row["target"]): row for row in csv.DictReader(file)}
    gpus = sorted({row["source"] for row in reference.values() if row["dataset"] == "rodinia"})
    is_met = True
    for name, files, sources, limit in (
        ("OpenDwarfs", DWARFS, ["i7-6700k"], 35),
        ("Rodinia", ["rodinia_gpus.csv"], gpus, 39.8),
    ):
        started = time.perf_counter()
        pairs = [pair for source in sources for pair in evaluate(folder, files, source)]
        is_met &= judge(name, pairs, limit, reference)
        print(f"  {(time.perf_counter() - started) / len(pairs):.2f} s a pair")
    pairs = evaluate(folder, [*DWARFS, *BY_APPLICATION], "i7-6700k")
    print(
        f"OpenDwarfs, leaving out whole applications: {statistics.median(pair.error for pair in pairs):.1f} %, "
        f"ratio {statistics.median(pair.baselines['ratio'] for pair in pairs):.1f} %, "
        f"logratio {statistics.median(pair.baselines['logratio'] for pair in pairs):.1f} %, "
        f"intervals cover {statistics.mean(pair.coverage for pair in pairs):.1f} %"
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
