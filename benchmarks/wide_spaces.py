"""Search quality on generated spaces of 200 switches, of which 10 matter and interact; also with 8 in flight."""

import argparse
import itertools
import math
import random
import statistics
import sys

from harness import Config, Search, ask_tell, meets_limit, scratch, write_problem

NAMES = [f"f{i}" for i in range(200)]
BUDGETS = [50, 100, 200]
IN_FLIGHT = 8


class Landscape:
    """The logarithm of the time is a sum of single effects, and of effects that need two or three switches together."""

    def __init__(self, seed: int) -> None:
        draw = random.Random(seed)
        self.relevant = draw.sample(NAMES, 10)
        groups = [[name] for name in self.relevant] + [draw.sample(self.relevant, size) for size in [2] * 8 + [3] * 4]
        self.terms = [({name: draw.random() < 0.5 for name in group}, draw.uniform(0.03, 0.25)) for group in groups]
        settings = itertools.product([False, True], repeat=len(self.relevant))
        self.optimum = min(self.time(dict(zip(self.relevant, values, strict=True))) for values in settings)

    def time(self, config: Config) -> float:
        return math.exp(-sum(gain for wanted, gain in self.terms if wanted.items() <= config.items()))

    def score(self, search: Search, evaluations: int) -> float:
        return 100 * self.optimum / search.best_after(evaluations)


def curve(strategy: str, jobs: int, seeds: range) -> list[float]:
    """The mean percentage of the optimum's performance after 1, 2, ... evaluations."""
    rows = []
    for seed in seeds:
        landscape = Landscape(seed)
        with scratch() as folder:
            problem = write_problem(folder, {"deterministic": True, "parameters": dict.fromkeys(NAMES, (False, True))})
            options = ["--strategy", strategy, "--jobs", jobs, "--seed", seed]
            search = ask_tell(problem, landscape.time, max(BUDGETS), options)
        rows.append([landscape.score(search, count + 1) for count in range(max(BUDGETS))])
    return [statistics.mean(column) for column in zip(*rows, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(1, parser.parse_args().seeds + 1)
    curves = {name: curve(name, 1, seeds) for name in ("random", "classic", "guided")}
    curves["guided, 8 in flight"] = parallel = curve("guided", IN_FLIGHT, seeds)
    for name, scores in curves.items():
        print(f"{name:22}" + "".join(f"{scores[budget - 1]:7.1f} at {budget}" for budget in BUDGETS))
    results = [curves["guided"][99] > max(curves["classic"][99], curves["random"][99])]
    for budget in BUDGETS[:2]:
        goal = curves["guided"][budget - 1]
        needed = next((count for count, score in enumerate(parallel, 1) if score >= goal), math.inf)
        results.append(meets_limit(f"evaluations in flight for the result of {budget}", needed / budget, 1.5, " times"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
