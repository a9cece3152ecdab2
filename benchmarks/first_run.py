"""A newcomer's wait on two cores: a clean build without a compiler cache, and then the demo."""

import os
import subprocess
import sys
import time
from pathlib import Path

from harness import ROOT, meets_limit, scratch


def timed(checkout: Path, command: str) -> float:
    started = time.perf_counter()
    subprocess.run(["./dev", command], cwd=checkout, env={**os.environ, "CCACHE_DISABLE": "1"}, check=True)
    return time.perf_counter() - started


def main() -> int:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with scratch() as checkout:
        subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
        build, demo = timed(checkout, "build"), timed(checkout, "demo")
    return 0 if all([meets_limit("clean build", build, 300, " s"), meets_limit("demo", demo, 180, " s")]) else 1


if __name__ == "__main__":
    sys.exit(main())
