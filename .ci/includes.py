"""Checks that includes point one way: to earlier folders, and without a cycle among subfolders."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def folder_order() -> list[str]:
    """As the table in ARCHITECTURE.md has it."""
    return re.findall(r"(?m)^\| `(\w+)/`", (ROOT / "ARCHITECTURE.md").read_text())


def main() -> int:
    order = folder_order()
    faults: list[str] = []
    uses: dict[tuple[Path, int], set[tuple[Path, int]]] = defaultdict(set)
    for position, folder in enumerate(order):
        for file in sorted((ROOT / folder).rglob("*.[ch]pp")):
            source = file.relative_to(ROOT)
            for header in map(Path, re.findall(r'(?m)^#include "(.+)"', file.read_text())):
                if header.parts[0] not in [*order[: position + 1], "lamarck"]:
                    faults.append(f"{source} includes {header}, whose folder comes later")
                # Both ends count for the folders that lead to them, so that a cycle of whole subtrees shows too.
                for depth in range(1, max(len(source.parts), len(header.parts))):
                    user, used = (Path(*path.parent.parts[:depth]) for path in (source, header))
                    if user != used:
                        uses[user, depth].add((used, depth))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        faults.append("these folders include each other: " + ", ".join(str(folder) for folder, _ in error.args[1]))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
