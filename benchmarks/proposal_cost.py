"""CPU time per proposal beside Optuna's TPE, and with a long history. Run it with Debian's /usr/bin/python3."""

import csv
import math
import random
import statistics
import sys
import time

import optuna
from harness import Config, ask_tell, meets_limit, run, scratch, write_problem

BUDGET = 200
SEEDS = range(1, 6)
HISTORY = 20_000
ORDERED = {"a": 16, "b": 8, "c": 8, "d": 6, "e": 4, "f": 4}
UNORDERED = {"g": ["x", "y", "z"], "h": ["on", "off"], "i": ["on", "off"], "j": ["on", "off"]}
RANGES: dict[str, object] = {name: {"range": [1, size]} for name, size in ORDERED.items()}
PROBLEM = {"deterministic": True, "parameters": {**RANGES, **UNORDERED}}


def measure(config: Config) -> float:
    """A bowl with ripples and an interaction."""
    bowl = sum((float(config[name]) / size - 0.4) ** 2 for name, size in ORDERED.items())
    ripples = 0.1 * math.sin(float(config["a"]) * float(config["b"]))
    return 1.2 + bowl + ripples + 0.3 * (config["g"] != "y") + 0.2 * (config["h"] == config["i"])


def optuna_seconds(seed: int) -> float:
    started = time.process_time()
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    for _ in range(BUDGET):
        trial = study.ask()
        config: Config = {name: trial.suggest_int(name, 1, size) for name, size in ORDERED.items()}
        config |= {name: str(trial.suggest_categorical(name, values)) for name, values in UNORDERED.items()}
        study.tell(trial, measure(config))
    return time.process_time() - started


def lamarck_seconds(seed: int) -> float:
    """The whole process: start, database and protocol too."""
    with scratch() as folder:
        return ask_tell(write_problem(folder, PROBLEM), measure, BUDGET, ["--seed", seed]).usage.cpu_seconds


def with_long_history() -> list[bool]:
    draw = random.Random(1)
    rows: dict[tuple[object, ...], float] = {}
    while len(rows) < HISTORY:
        config: Config = {name: draw.randint(1, size) for name, size in ORDERED.items()}
        config |= {name: draw.choice(values) for name, values in UNORDERED.items()}
        rows[tuple(config.values())] = measure(config)
    with scratch() as folder:
        with (folder / "history.csv").open("w", newline="") as file:
            csv.writer(file).writerows([[*ORDERED, *UNORDERED, "time"], *([*key, t] for key, t in rows.items())])
        problem = write_problem(folder, PROBLEM)
        run(folder, "import", "history.csv", "--problem", problem)
        start, search = (ask_tell(problem, measure, budget, ["--seed", 1]).usage for budget in (1, BUDGET + 1))
    print(f"with {HISTORY} results: {start.cpu_seconds:.2f} s to read them and make the first proposal")
    each = (search.cpu_seconds - start.cpu_seconds) * 1000 / BUDGET
    return [
        meets_limit("a further proposal", each, 25, " ms"),
        meets_limit("peak memory", search.megabytes, 200, " MB"),
    ]


def main() -> int:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    pairs = [(optuna_seconds(seed), lamarck_seconds(seed)) for seed in SEEDS]
    theirs, ours = (statistics.mean(column) * 1000 / BUDGET for column in zip(*pairs, strict=True))
    print(f"Optuna {optuna.__version__} TPE {theirs:.2f} ms, lamarck {ours:.2f} ms per proposal: 1/{theirs / ours:.1f}")
    return 0 if all([meets_limit("share of Optuna's time", ours / theirs, 1 / 20), *with_long_history()]) else 1


if __name__ == "__main__":
    sys.exit(main())
