"""The strategies on the Poisson example, live and at equal wall time. Each seed's winners then run interleaved."""

import argparse
import json
import os
import random
import sys

from harness import ROOT, output, scratch
from intervals import geometric_interval

PROBLEM = ROOT / "examples" / "poisson" / "2d-const.json"
STRATEGIES = ["guided", "classic", "random"]


def speedups_of(seed: int, seconds: float) -> dict[str, float]:
    winners = {}
    with scratch() as folder:
        for strategy in random.Random(seed).sample(STRATEGIES, len(STRATEGIES)):
            options = [
                "--strategy",
                strategy,
                "--seed",
                seed,
                "--time",
                seconds,
                "--jobs",
                len(os.sched_getaffinity(0)),
            ]
            places = ["--db", f"{strategy}.db", "--work-dir", strategy]
            winners[strategy] = json.dumps(
                json.loads(output(folder, "tune", PROBLEM, *options, *places, "--json"))["config"]
            )
        comparison = output(folder, "compare", PROBLEM, "baseline", *winners.values(), "--rounds", 10, "--json")
    entrants = json.loads(comparison)["entrants"][1:]
    speedups = {strategy: entrant["speedup"] for strategy, entrant in zip(winners, entrants, strict=True)}
    print(f"seed {seed}:", ", ".join(f"{strategy} {speedups[strategy]:.2f}" for strategy in STRATEGIES), flush=True)
    return speedups


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8, help="at least 2")
    parser.add_argument("--seconds", type=float, default=80, help="for each search")
    args = parser.parse_args()
    rows = [speedups_of(seed, args.seconds) for seed in range(1, args.seeds + 1)]
    for strategy in STRATEGIES:
        print(f"{strategy}: {geometric_interval([row[strategy] for row in rows])}")
    leads = {other: geometric_interval([row["guided"] / row[other] for row in rows]) for other in STRATEGIES[1:]}
    for other, lead in leads.items():
        print(f"guided over {other}: {lead}")
    return 0 if all(lead.low > 1 for lead in leads.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
