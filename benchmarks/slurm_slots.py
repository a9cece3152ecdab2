"""How busy six Slurm slots are with evaluations that sleep for a second, on a private cluster."""

import argparse
import json
import subprocess
import sys
import time

from harness import LAMARCK, ROOT, meets_limit, output, scratch, write_problem

sys.path.append(str(ROOT / "tests" / "slurm"))
from cluster import running_cluster

SLOTS = 6
NAMES = [f"p{i}" for i in range(6)]
PROBLEM = {
    "deterministic": True,
    "parameters": {name: {"range": [1, 100]} for name in NAMES},
    "stages": [{"name": "run", "run": ["sleep", "1"], "env": {name: f"{{{name}}}" for name in NAMES}}],
}


def busy_share(nodes: int, trials: int) -> float:
    """The seconds slept, over the slots' time from the request for the allocation until it is given back."""
    with scratch() as folder, running_cluster(folder, nodes) as slurm:
        tune = ["tune", write_problem(folder, PROBLEM), "--budget", trials, "--runs-per-node", SLOTS // nodes]
        command = [*slurm.salloc(), LAMARCK, *map(str, tune)]
        started = time.perf_counter()
        subprocess.run(command, cwd=folder, env=slurm.environment, capture_output=True, check=True)
        seconds = time.perf_counter() - started
        finished: int = json.loads(output(folder, "best", "--json"))["statuses"]["ok"]
        return finished / (SLOTS * seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=180)
    trials = parser.parse_args().trials
    results = [
        meets_limit(f"idle, {SLOTS} slots on {nodes} nodes", 100 * (1 - busy_share(nodes, trials)), 10, " %")
        for nodes in (6, 3)
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
