"""`lamarck flags` beside Optuna's TPE on the example kernels. Run it with Debian's /usr/bin/python3.

Both search the same space with the same commands. The Optuna driver builds each of its 100 trials and times it three
times. lamarck then gets a fifth of that wall time for all that it does.
The winners meet the baseline in one interleaved comparison, which counts for neither's time.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import optuna
from harness import ROOT, Config, Scalar, meets_limit, output, run, scratch
from intervals import geometric_interval

KERNELS = ROOT / "examples" / "kernels"
TRIALS = 100
TIMINGS = 3
SHARE = 0.2


class Driver:
    """Keeps the time spent in asking lamarck for a configuration's commands out of Optuna's account."""

    def __init__(self, problem: Path) -> None:
        self.problem = problem
        # Where the commands that `check` prints expect to run.
        self.folder = problem.parent / "lamarck-work" / "EVALUATION"
        self.excused_seconds = 0.0
        written = json.loads("".join(line for line in problem.open() if not line.startswith("//")))["parameters"]
        self.choices: dict[str, list[Scalar]] = {
            name: entry["values"] if isinstance(entry, dict) else entry for name, entry in written.items()
        }
        self.conditions: dict[str, str] = {
            name: entry["when"] for name, entry in written.items() if isinstance(entry, dict)
        }

    def commands(self, config: Config) -> list[str]:
        started = time.perf_counter()
        try:
            plan = json.loads(
                output(self.problem.parent, "check", self.problem, "--config", json.dumps(config), "--json")
            )
            return [stage["command"] for stage in plan["stages"]]
        finally:
            self.excused_seconds += time.perf_counter() - started

    def seconds(self, command: str) -> float:
        started = time.perf_counter()
        subprocess.run(command, shell=True, cwd=self.folder, check=True, capture_output=True)
        return time.perf_counter() - started

    def objective(self, trial: optuna.Trial) -> float:
        config: Config = {}
        for name, values in self.choices.items():
            # The conditions that `flags` writes are Python too.
            if eval(self.conditions.get(name, "True"), dict.fromkeys(self.choices) | config):
                config[name] = trial.suggest_categorical(name, values)
        *builds, program = self.commands(config)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        for build in builds:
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
        search = ["flags", source, "--seed", seed, "--write-problem", problem, *places, *options]
        setup_seconds = run(folder, *search, "--dry-run").seconds
        theirs, their_seconds = Driver(problem).search(seed)
        problem.unlink()
        ours = run(folder, *search, "--time", 0.95 * SHARE * their_seconds - setup_seconds).seconds
        contest = ["baseline", "best", json.dumps(theirs), "--rounds", "20", "--json"]
        _, mine, other = json.loads(output(folder, "compare", problem, *contest, *places))["entrants"]
    print(
        f"{source.stem:10} seed {seed}: lamarck {mine['speedup']:.2f}x in {ours:.0f} s, "
        f"Optuna {other['speedup']:.2f}x in {their_seconds:.0f} s",
        flush=True,
    )
    return ours, their_seconds, other["speedup"] / mine["speedup"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3, help="at least 2")
    parser.add_argument("--only", nargs="+", default=sorted(source.stem for source in KERNELS.glob("*.c")))
    args, options = parser.parse_known_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    races = [race(KERNELS / f"{name}.c", seed, options) for seed in range(1, args.seeds + 1) for name in args.only]
    ours, theirs, ratios = zip(*races, strict=True)
    ratio = geometric_interval(ratios)
    print(f"run time of our winners over Optuna's: {ratio}")
    is_quick = meets_limit("share of Optuna's wall time", sum(ours) / sum(theirs), SHARE)
    return 0 if is_quick and ratio.low <= 1 else 1


if __name__ == "__main__":
    sys.exit(main())
