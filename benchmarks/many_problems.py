"""The CPU time of commands on a database with 500 problems, against one with 50."""

import json
import shutil
import statistics
import sys
from pathlib import Path

from harness import meets_limit, run, scratch

RUNS = 3
COMMANDS = [
    "import new.csv --family f",
    "best --problem p1",
    "status",
    "export --problem p1",
    "recommend new.json",
    "tune new.json --budget 3",
    "report --problem p1 --output page.html",
    "knowledge generate new.json",
]


def write_variant(folder: Path, name: str, size: int) -> None:
    rows = "".join(f"{a},{b},{size + (a - 1 - size % 4) ** 2 + b / 10}\n" for a in range(1, 5) for b in range(1, 5))
    (folder / f"{name}.csv").write_text("a,b,time\n" + rows)
    parameters = {"a": [1, 2, 3, 4], "b": [1, 2, 3, 4]}
    problem = {"family": "f", "aspects": {"size": size}, "parameters": parameters, "table": f"{name}.csv"}
    (folder / f"{name}.json").write_text(json.dumps(problem))


def cpu_seconds(folder: Path, command: str, database: str) -> float:
    usages = []
    for _ in range(RUNS):
        shutil.copy(folder / database, folder / "copy.db")
        usages.append(run(folder, *command.split(), "--db", "copy.db"))
    return statistics.median(usage.cpu_seconds for usage in usages)


def main() -> int:
    with scratch() as folder:
        write_variant(folder, "new", 1000)
        for size in range(1, 501):
            write_variant(folder, f"p{size}", size)
            run(folder, "import", f"p{size}.csv", "--problem", f"p{size}.json", "--db", "large.db")
            if size == 50:
                shutil.copy(folder / "large.db", folder / "small.db")
        results = []
        for command in COMMANDS:
            small, large = (cpu_seconds(folder, command, name) for name in ("small.db", "large.db"))
            results.append(meets_limit(f"{command}, {large:.2f} s", large / small, 12, " times"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
