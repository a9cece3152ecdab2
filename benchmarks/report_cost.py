"""The time and size of a report of 100,000 trials, which twenty classic populations made on a generated problem."""

import argparse
import json
import math
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from harness import LAMARCK, Config, meets_limit, run, scratch, write_problem

DOMAINS: list[object] = [
    [False, True],
    [1, 2, 4, 8, 16],
    ["static", "dynamic", "guided"],
    {"range": [16, 4096], "step": 16},
    {"interval": [0.5, 1.5]},
]
ROUNDS = 5


def answer(config: Config, noise: random.Random) -> dict[str, object]:
    """One trial in ten fails, with a message of its own."""
    threads, tile, damping = float(config["p1"]), float(config["p3"]), float(config["p4"])
    if noise.random() < (0.6 if threads == 16 else 0.05):
        status = noise.choice(["build_failed", "run_failed", "timeout"])
        return {"status": status, "message": f"gave up on tile {tile:.0f} after {noise.random():.4f} s"}
    time = (1 + 8 / threads) * (1 + math.log(tile / 512) ** 2 / 8) * (1 + (damping - 0.9) ** 2)
    time *= (1 if config["p0"] else 1.3) * (1.1 if config["p7"] == "dynamic" else 1) * noise.lognormvariate(0, 0.05)
    return {"metrics": {"time": time, "energy": time * (60 + 20 * threads)}}


def search(folder: Path, parameters: int, objectives: int, trials: int) -> None:
    problem = {
        "deterministic": True,
        "parameters": {f"p{i}": DOMAINS[i % len(DOMAINS)] for i in range(parameters)},
        "objective": [{"minimize": "time"}, {"minimize": "energy"}][:objectives],
        "units": {"time": "s", "energy": "J"},
    }
    command = [LAMARCK, "ask-tell", str(write_problem(folder, problem)), "--budget", str(trials)]
    command += ["--strategy", "classic", "--populations", "20", "--seed", "1"]
    noise = random.Random(1)
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        for ask in map(json.loads, process.stdout):
            if "id" in ask:
                print(json.dumps({"id": ask["id"], **answer(ask["config"], noise)}), file=process.stdin, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100_000)
    parser.add_argument("--parameters", type=int, default=20, help="at least 8")
    parser.add_argument("--objectives", type=int, default=1, choices=[1, 2])
    parser.add_argument("--keep", type=Path, help="a folder to copy the database and the report to")
    options = parser.parse_args()
    with scratch() as folder:
        search(folder, options.parameters, options.objectives, options.trials)
        usages = [run(folder, "report") for _ in range(ROUNDS)]
        size = (folder / "report.html").stat().st_size
        if options.keep:
            shutil.copytree(folder, options.keep, dirs_exist_ok=True)
    print(f"peak memory {max(usage.megabytes for usage in usages):.0f} MB")
    seconds = statistics.median(usage.seconds for usage in usages)
    return 0 if all([meets_limit("time", seconds, 3, " s"), meets_limit("size", size / 1e6, 3, " MB")]) else 1


if __name__ == "__main__":
    sys.exit(main())
