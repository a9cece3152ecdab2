"""Fix the top class of relevance after a search of 200 evaluations, and see what is left of each measured space."""

import argparse
import csv
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path

from harness import ROOT, Config, meets_limit, run, scratch, write_problem

TABLES = [
    "exastencils/polyhedral",
    *(f"phi/{name}" for name in ("lud", "cg", "mg", "myocyte")),
    *(f"convolution/{name}" for name in ("A100", "A4000", "MI250X", "W6600", "W7800")),
    *(f"gemm/{name}" for name in ("RTX_2080_Ti", "RTX_3090")),
]
Row = dict[str, str]


def top_class(table: Path, strategy: str, seed: int) -> Config:
    problem = {**json.loads(table.with_suffix(".json").read_text()), "table": str(table), "deterministic": True}
    with scratch() as folder:
        run(folder, "tune", write_problem(folder, problem), "--budget", 200, "--strategy", strategy, "--seed", seed)
        try:
            run(folder, "knowledge", "export", "--classes", 1, "--output", "fixed.json")
        except subprocess.CalledProcessError as error:
            if error.returncode != 1:
                raise
            return {}  # The search supports no assignment.
        fixed: Config = json.loads((folder / "fixed.json").read_text())
    return fixed


def lowest_time(rows: list[Row]) -> float:
    return min((float(row["time"]) for row in rows if row["status"] == "ok"), default=math.inf)


def what_is_left(rows: list[Row], fixed: Config) -> tuple[float, float]:
    """The percentage of the optimum that can still be reached, and the factor by which the space shrank."""
    left = rows
    for name, value in fixed.items():
        cell = value if isinstance(value, str) else json.dumps(value)
        left = [row for row in left if row[name] == cell]
    return 100 * lowest_time(rows) / lowest_time(left), len(rows) / len(left)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=ROOT.parent / "shared" / "tables")
    parser.add_argument("--strategy", default="guided")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1001)
    args = parser.parse_args()
    results = []
    for name in TABLES:
        table = args.tables.resolve() / f"{name}.csv"
        with table.open(newline="") as file:
            rows = list(csv.DictReader(file))
        classes = [top_class(table, args.strategy, args.first_seed + seed) for seed in range(args.seeds)]
        own = [what_is_left(rows, fixed) for fixed in classes]
        results += own
        reachable, factors = zip(*own, strict=True)
        print(
            f"{name:24} {statistics.mean(reachable):5.1f} % reachable, {statistics.geometric_mean(factors):6.1f} times "
            f"smaller, parameters fixed: {[len(fixed) for fixed in classes]}",
            flush=True,
        )
    reachable, factors = zip(*results, strict=True)
    print(f"Reachable: {statistics.mean(reachable):.2f} % on average, {min(reachable):.1f} % at worst")
    print(f"Smaller: {statistics.geometric_mean(factors):.1f} times (geometric mean), at least {min(factors):.1f}")
    return 0 if meets_limit("Lost of the optimum", 100 - statistics.mean(reachable), 2, " %") else 1


if __name__ == "__main__":
    sys.exit(main())
