"""Time `lamarck import` on the largest reference table and on ten times its rows."""

import argparse
import sys
from pathlib import Path

from analysis_time import write_copies
from harness import ROOT, Usage, meets_limit, run, scratch

RUNS = 3


def time_import(folder: Path, *arguments: object) -> Usage:
    """The run with the median time, each into a new database."""
    usages = []
    for _ in range(RUNS):
        usages.append(run(folder, "import", *arguments, "--db", "new.db"))
        (folder / "new.db").unlink()
    return sorted(usages, key=lambda usage: usage.seconds)[RUNS // 2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=ROOT.parent / "shared" / "tables")
    table = parser.parse_args().tables.resolve() / "exastencils" / "polyhedral.csv"
    with scratch() as folder:
        results = []
        copies = write_copies(table, folder)
        ways: list[tuple[str, list[str], list[str]]] = [
            ("With a problem", ["--problem", str(table.with_suffix(".json"))], ["--problem", "problem.json"]),
            ("Inferred", [], []),
        ]
        for label, own, tenfold_own in ways:
            once = time_import(folder, table, *own)
            tenfold = time_import(folder, copies, *tenfold_own)
            results += [
                meets_limit(f"{label}: 86,058 rows", once.seconds, 1, " s"),
                meets_limit(f"{label}: ten times the rows", tenfold.seconds / once.seconds, 12, " times"),
                meets_limit(f"{label}: their memory", tenfold.megabytes, 300, " MB"),
            ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
