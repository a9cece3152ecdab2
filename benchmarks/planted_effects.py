"""Search generated problems in which few parameters matter, and count what `lamarck analyze` makes of the histories."""

import argparse
import json
import math
import random
import sys
from collections import Counter
from collections.abc import Callable

from harness import Config, ask_tell, meets_limit, output, scratch, write_problem

PLANTED = {"a", "b", "c"}
INERT = 12
Shape = Callable[[float, float, float], float]
SHAPES: dict[str, tuple[object, Shape]] = {
    "switches": ([0, 1], lambda a, b, c: (1.6 - 0.6 * a) * (1.1 - 0.1 * b) * (1.2 - 0.2 * b * c)),
    "choices": ([0, 1, 2, 3], lambda a, b, c: 1 + (a != 2) + 0.5 * (b != 1) + 0.1 * c),
    "valley": ({"range": [0, 11]}, lambda a, b, c: 1 + ((a + 0.6 * b - 8) ** 2 + (b - 7) ** 2 + (c - 2) ** 2) / 50),
    "reals": ({"interval": [0, 1]}, lambda a, b, c: (1 + 4 * (a - 0.3) ** 2) * (1 + b) * math.exp(abs(c - 0.6))),
}


def count(domain: object, shape: Shape, strategy: str, seed: int) -> Counter[str]:
    """Every second history has 5 % noise."""
    noise = random.Random(seed)

    def measure(config: Config) -> float:
        return shape(*(float(config[name]) for name in "abc")) * noise.lognormvariate(0, 0.05 * (seed % 2))

    parameters = dict.fromkeys([*(f"p{index}" for index in range(INERT)), *sorted(PLANTED)], domain)
    with scratch() as folder:
        problem = write_problem(folder, {"parameters": parameters, "deterministic": True})
        ask_tell(problem, measure, 200, ["--strategy", strategy, "--seed", seed])
        findings = json.loads(output(folder, "analyze", "--json"))
    matter = {one["name"] for one in findings["parameters"] if one["influence"] == "matters"}
    counts = Counter(histories=1, found=len(matter & PLANTED), accused=len(matter - PLANTED))
    for score, relevance in (("checked", findings["relevance"]), ("published", findings["published"]["relevance"])):
        counts[f"{score} leads"] = {one["name"] for one in relevance[: len(PLANTED)]} == PLANTED
        counts[f"{score} overrates"] = sum(one["points"] >= 5 and one["name"] not in PLANTED for one in relevance)
    return counts


def describe(counts: Counter[str]) -> str:
    def share(key: str, per_history: int) -> str:
        return f"{100 * counts[key] / (counts['histories'] * per_history):.1f} %"

    return (
        f"planted lead in {share('checked leads', 1)} (published {share('published leads', 1)}), "
        f"inert with 5 points or more {share('checked overrates', INERT)} ({share('published overrates', INERT)}), "
        f"said to matter: planted {share('found', len(PLANTED))}, inert {share('accused', INERT)}"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(1001, 1001 + parser.parse_args().seeds)
    results = []
    for strategy in ("classic", "guided"):
        total: Counter[str] = Counter()
        for name, (domain, shape) in SHAPES.items():
            counts = sum((count(domain, shape, strategy, seed) for seed in seeds), Counter[str]())
            print(f"  {name}: {describe(counts)}", flush=True)
            total += counts
        print(f"{strategy}: {describe(total)}")
        results.append(
            meets_limit("Inert said to matter", 100 * total["accused"] / (total["histories"] * INERT), 5, " %")
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
