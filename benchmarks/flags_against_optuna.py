"""`lamarck flags` beside Optuna's TPE on the example kernels. Run it with Debian's /usr/bin/python3.

Both search the same space with the same commands. The Optuna driver builds each of its 100 trials and times it three
times. Both winners then meet the baseline in one interleaved comparison, which counts for neither's time.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import optuna
from harness import ROOT, Config, Scalar, meets_limit, output, run, scratch

KERNELS = ROOT / "examples" / "kernels"
TRIALS = 100
TIMINGS = 3


class Driver:
    """Keeps the time spent in asking lamarck for a configuration's commands out of Optuna's account."""

    def __init__(self, problem: Path) -> None:
        self.problem = problem
        self.folder = problem.parent / "optuna"
        self.folder.mkdir()
        self.excused_seconds = 0.0
        written = json.loads("".join(line for line in problem.open() if not line.startswith("//")))["parameters"]
        self.choices: dict[str, list[Scalar]] = {
            name: entry["values"] if isinstance(entry, dict) else entry for name, entry in written.items()
        }

    def commands(self, config: Config) -> list[str]:
        started = time.perf_counter()
        try:
            plan = json.loads(output(self.folder, "check", self.problem, "--config", json.dumps(config), "--json"))
            return [stage["command"] for stage in plan["stages"]]
        finally:
            self.excused_seconds += time.perf_counter() - started

    def seconds(self, command: str) -> float:
        started = time.perf_counter()
        subprocess.run(command, shell=True, cwd=self.folder, check=True, capture_output=True)
        return time.perf_counter() - started

    def objective(self, trial: optuna.Trial) -> float:
        build, program = self.commands({name: trial.suggest_categorical(name, v) for name, v in self.choices.items()})
        self.seconds(build)
        return statistics.median(self.seconds(program) for _ in range(TIMINGS))

    def search(self, seed: int) -> tuple[Config, float]:
        started = time.perf_counter()
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        study.optimize(self.objective, n_trials=TRIALS, catch=(subprocess.CalledProcessError,))
        return study.best_params, time.perf_counter() - started - self.excused_seconds


def race(source: Path, seed: int, options: list[str]) -> tuple[float, float, float]:
    """Both wall times, ours first, and the run time of our winner over that of Optuna's."""
    with scratch() as folder:
        problem = folder / "problem.json"
        places = ["--db", "results.db", "--work-dir", "work"]
        ours = run(folder, "flags", source, "--seed", seed, "--write-problem", problem, *places, *options).seconds
        theirs, their_seconds = Driver(problem).search(seed)
        contest = ["baseline", "best", json.dumps(theirs), "--rounds", "20", "--json"]
        _, mine, other = json.loads(output(folder, "compare", problem, *contest, *places))["entrants"]
    print(
        f"{source.stem:10} lamarck {mine['speedup']:.2f}x in {ours:.0f} s, "
        f"Optuna {other['speedup']:.2f}x in {their_seconds:.0f} s",
        flush=True,
    )
    return ours, their_seconds, other["speedup"] / mine["speedup"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=sorted(source.stem for source in KERNELS.glob("*.c")))
    args, options = parser.parse_known_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    ours, theirs, ratios = zip(*(race(KERNELS / f"{name}.c", args.seed, options) for name in args.only), strict=True)
    results = [
        meets_limit("share of Optuna's wall time", sum(ours) / sum(theirs), 1 / 3),
        meets_limit("run time of our winners over Optuna's", statistics.geometric_mean(ratios), 1),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
