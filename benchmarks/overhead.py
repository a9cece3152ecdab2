"""What lamarck adds to each evaluation, and its memory after many, with a command that does nothing."""

import argparse
import os
import statistics
import sys
import time

from harness import Usage, meets_limit, run, scratch, write_problem

COMMAND = "/bin/true"
NAMES = [f"p{i}" for i in range(10)]
ROUNDS = 5
TRIALS_PER_ROUND = 1000


def spawn_bare(count: int) -> float:
    started = time.perf_counter()
    environment = dict(os.environ)
    for _ in range(count):
        os.waitpid(os.posix_spawn(COMMAND, [COMMAND, *NAMES], environment), 0)
    return time.perf_counter() - started


def tune(trials: int) -> Usage:
    problem = {
        "deterministic": True,
        "parameters": {name: {"range": [1, 100]} for name in NAMES},
        "stages": [{"name": "run", "run": [COMMAND, *(f"{{{name}}}" for name in NAMES)]}],
    }
    with scratch() as folder:
        return run(folder, "tune", write_problem(folder, problem), "--strategy", "random", "--budget", trials)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100_000, help="for the memory figure")
    trials = parser.parse_args().trials
    rounds = [(spawn_bare(TRIALS_PER_ROUND), tune(TRIALS_PER_ROUND)) for _ in range(ROUNDS)]
    bare = statistics.median(seconds for seconds, _ in rounds) * 1000 / TRIALS_PER_ROUND
    tuned = statistics.median(usage.seconds for _, usage in rounds) * 1000 / TRIALS_PER_ROUND
    print(f"bare command {bare:.2f} ms, an evaluation {tuned:.2f} ms, ratio {tuned / bare:.1f}")
    long = tune(trials)
    print(f"{trials} trials: {long.seconds * 1000 / trials:.2f} ms each")
    print(f"memory: {long.megabytes / rounds[0][1].megabytes:.1f} times that after {TRIALS_PER_ROUND} trials")
    results = [meets_limit("overhead", tuned - bare, 3, " ms"), meets_limit("peak memory", long.megabytes, 100, " MB")]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
