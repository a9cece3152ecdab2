"""Time the reading of 50,000 lines of Fortran, with the legality checks of every rewrite that they offer."""

import re
import statistics
import sys
from pathlib import Path

from harness import ROOT, meets_limit, run, scratch

LINES = 50_000
RUNS = 5

NEST = """\
    do i = 2, n - 1
      do j = 2, n - 1
        t = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / {number}.0
        b(i, j) = 0.5 * b(i, j) + sqrt(abs(t))
      end do
    end do
    do i = 1, n; do j = 1, n; total = total + b(i, j); end do; end do
    do i = 1, n
      write(*, '(i5, es12.4)') i, b(i, 1)
    end do
"""


def lattice_copies() -> dict[str, str]:
    """The example again and again, with new names for its modules."""
    example = {file.name: file.read_text() for file in (ROOT / "examples" / "lattice").glob("*.f90")}
    lines = sum(text.count("\n") for text in example.values())
    return {
        f"{copy}-{name}": re.sub(r"\b(fields|physics|halo|movie)\b", rf"\g<1>{copy}", text)
        for copy in range(-(-LINES // lines))
        for name, text in example.items()
    }


def one_routine() -> dict[str, str]:
    """The worst shape: every nest has a fault, and all share their variables."""
    nests = "".join(NEST.format(number=number + 1) for number in range(LINES // NEST.count("\n")))
    start = "program long\n  real :: a(99, 99), b(99, 99)\n  read *, n\n"
    return {"long.f90": f"{start}{nests}end program long\n"}


def measure(label: str, files: dict[str, str], rewrite: str) -> bool:
    with scratch() as folder:
        sources = folder / "diagnosis" / "sources"
        sources.mkdir(parents=True)
        for name, text in files.items():
            Path(sources, name).write_text(text)
        usages = [run(folder, "rewrite", "diagnosis", rewrite) for _ in range(RUNS)]
    lines = sum(text.count("\n") for text in files.values())
    cpu = statistics.median(usage.cpu_seconds for usage in usages)
    print(f"{label}: {lines} lines in {len(files)} files, {cpu:.2f} s of CPU, {usages[0].megabytes:.0f} MB")
    return meets_limit(label, statistics.median(usage.seconds for usage in usages), 2, " s")


def main() -> int:
    results = [
        measure("Copies of the lattice example", lattice_copies(), "permute_f"),
        measure("One routine", one_routine(), "permute_b"),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
