"""Time the whole `lamarck analyze` on the largest reference table, and on ten times its rows."""

import argparse
import csv
import json
import random
import statistics
import sys
from pathlib import Path

from harness import ROOT, Usage, meets_limit, run, scratch, write_problem

COPIES = 10
RUNS = 3


def write_copies(table: Path, folder: Path) -> Path:
    """Equal configurations would become one trial, so a further parameter tells the copies apart. Times get noise."""
    problem = json.loads(table.with_suffix(".json").read_text())
    problem["parameters"]["copy"] = {"range": [1, COPIES], "ordered": False}
    write_problem(folder, problem)
    noise = random.Random(1)
    lines = table.read_text().splitlines()
    with (folder / "copies.csv").open("w", newline="") as target:
        writer = csv.DictWriter(target, ["copy", *lines[0].split(",")])
        writer.writeheader()
        for copy in range(1, COPIES + 1):
            writer.writerows(
                {**row, "copy": copy, "time": float(row["time"]) * noise.lognormvariate(0, 0.02)}
                for row in csv.DictReader(lines)
            )
    return folder / "copies.csv"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=ROOT.parent / "shared" / "tables")
    table = parser.parse_args().tables.resolve() / "exastencils" / "polyhedral.csv"
    usages: dict[str, list[Usage]] = {"once.db": [], "tenfold.db": []}
    with scratch() as folder:
        run(folder, "import", table, "--problem", table.with_suffix(".json"), "--db", "once.db")
        run(folder, "import", write_copies(table, folder), "--problem", "problem.json", "--db", "tenfold.db")
        for _ in range(RUNS):
            for database, found in usages.items():
                found.append(run(folder, "analyze", "--db", database))
    once, tenfold = (statistics.median(usage.seconds for usage in found) for found in usages.values())
    print(f"Ten times the rows: {tenfold:.2f} s and {usages['tenfold.db'][0].megabytes:.0f} MB")
    results = [
        meets_limit("86,058 rows", once, 2, " s"),
        meets_limit("Ten times the rows", tenfold / once, 12, " times"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
