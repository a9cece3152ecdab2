"""Whether searches keep to `--time` and use it up. Their stages sleep, so many searches can run side by side."""

import argparse
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness import meets_limit, run, scratch, write_problem

AT_ONCE = 25


@dataclass(frozen=True)
class TimedSearch:
    limit: float
    seconds: float
    baseline_run: float

    def overruns(self) -> bool:
        return self.seconds - self.limit > max(0.02 * self.limit, self.baseline_run)


def timed_search(seed: int) -> TimedSearch:
    draw = random.Random(seed)
    limit, build, baseline_run = draw.uniform(15, 60), draw.choice([0, 0.3, 1.5]), draw.choice([0.1, 0.3, 1, 2])
    steps = list(range(10))
    problem = {
        "parameters": {"a": steps, "b": steps, "c": steps, "d": steps},
        "baseline": {"a": 4, "b": 5, "c": 0, "d": 0},
        # The runs take from half to four times as long as the baseline's.
        "derived": {"_seconds": f"{baseline_run} * (1 + (a - 5) * (a - 4) / 6 - (b - 5) / 8)"},
        "stages": [
            {"name": "build", "shell": f"sleep {build}; echo {{a}} {{b}} {{c}} > program", "produces": "program"},
            {"name": "run", "shell": "sleep {_seconds} # {d}"},
        ],
        "reduce": draw.random() < 0.3,
    }
    options = ["--jobs", draw.choice([1, 2, 4]), "--strategy", draw.choice(["guided", "guided", "classic", "random"])]
    with scratch() as folder:
        usage = run(folder, "tune", write_problem(folder, problem), "--time", limit, "--seed", seed, *options)
    search = TimedSearch(limit, usage.seconds, baseline_run)
    if search.overruns() or usage.seconds < 0.9 * limit:
        print(f"seed {seed}: {search}, build {build}", *options, flush=True)
    return search


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1)
    args = parser.parse_args()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        searches = list(pool.map(timed_search, range(args.first_seed, args.first_seed + args.searches)))
    shares = [search.seconds / search.limit for search in searches]
    print(f"The searches used {min(shares):.1%} to {max(shares):.1%} of their time.")
    results = [
        meets_limit("over by more than 2 % and one run", sum(search.overruns() for search in searches), 0),
        meets_limit("below 90 %", sum(share < 0.9 for share in shares), 0),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
