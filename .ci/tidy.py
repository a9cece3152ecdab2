"""Run clang-tidy on each compilation unit whose content, headers, flags or rules have changed since it last passed."""

import argparse
import bisect
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Older versions also check the libraries' headers, which doubles the time.
PROGRAM = "clang-tidy-22"
# These take Catch2's assertions for comparisons of their own, and a string made from a literal for a copy.
MISREAD_IN_TESTS = "-bugprone-chained-comparison,-readability-container-size-empty,-performance-for-range-copy"


@dataclass(frozen=True)
class Unit:
    """The files that are compiled as one."""

    files: tuple[Path, ...]
    compiler: str
    flags: tuple[str, ...]


def read_units(build: Path) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiler, *words = shlex.split(entry["command"])
        file = Path(entry["file"])
        names = re.findall(r'#include "(.+\.cpp)"', file.read_text()) if file.parent.name == "Unity" else [file]
        # The build has the opposite order, so a file cannot lean on the includes of one neighbour.
        units.append(Unit(tuple(map(Path, reversed(names))), compiler, tuple(words[: words.index("-o")])))
    return units


@functools.cache
def content_digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@functools.cache
def rules() -> bytes:
    version = subprocess.run([PROGRAM, "--version"], capture_output=True, check=True).stdout
    return version.partition(b"Host CPU")[0] + content_digest(ROOT / ".clang-tidy") + MISREAD_IN_TESTS.encode()


def key_of(unit: Unit, joined: Path) -> str:
    """Equal in every checkout of the same content."""
    rule = subprocess.run([unit.compiler, *unit.flags, "-M", joined], stdout=subprocess.PIPE, text=True, check=True)
    digest = hashlib.sha256(rules() + " ".join(unit.flags).replace(str(ROOT), "").encode() + joined.read_bytes())
    for name in shlex.split(rule.stdout.replace("\\\n", " "))[2:]:
        digest.update(content_digest(Path(name)))
    return digest.hexdigest()


def with_original_places(report: str, unit: Unit, joined: Path) -> str:
    starts = [0, *itertools.accumulate(file.read_text().count("\n") for file in unit.files)]

    def place(match: re.Match[str]) -> str:
        index = bisect.bisect_left(starts, int(match[1])) - 1
        return f"{unit.files[index]}:{int(match[1]) - starts[index]}"

    return re.sub(rf"{re.escape(str(joined))}:(\d+)", place, report)


def passes(cache: Path, unit: Unit) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # Some checks look at the main file alone, so the files are joined and not included.
        joined = Path(folder, "unit.cpp")
        joined.write_text("".join(file.read_text() for file in unit.files))
        stamp = cache / key_of(unit, joined)
        if stamp.exists():
            return True
        checks = MISREAD_IN_TESTS if unit.files[0].is_relative_to(ROOT / "tests") else ""
        options = [f"--config-file={ROOT / '.clang-tidy'}", f"--checks={checks}", "--quiet"]
        command = [PROGRAM, *options, str(joined), "--", *unit.flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(with_original_places(result.stdout or result.stderr, unit, joined), flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("only", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    wanted = [path.resolve() for path in args.only] or [ROOT]
    units = [
        unit
        for unit in read_units(args.build)
        if any(file.is_relative_to(path) for file in unit.files for path in wanted)
    ]
    with ThreadPoolExecutor(args.jobs) as pool:
        verdicts = list(pool.map(functools.partial(passes, args.cache), units))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} units pass")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
