"""The published recommender on the Xeon Phi tables, beside the results of the thesis, and the time that it takes."""

import argparse
import csv
import json
import os
import random
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import ROOT, Config, meets_limit, output, run, scratch

NEWCOMERS = ["hotspot3D", "lavaMD", "myocyte", "ft", "sp", "lu"]
THESIS = {3: 92.65, 6: 94.5, 29: 96.5}
EFFICIENCY = ["--rating", "10 * base_time * base_power / (time * power)", "--scale", "none"]
SPEED = ["--rating", "10 * base_time / time", "--scale", "none"]
RATINGS: dict[str, list[str]] = {"thesis": EFFICIENCY, "objective": []}
ENERGY_PROBES = 288
TIMED_RUNS = 11


@dataclass(frozen=True)
class Run:
    time: float
    power: float

    @property
    def energy(self) -> float:
        return self.time * self.power


class Application:
    """Writes a problem that replays the table. The untuned run lies outside the space, so it becomes fixed options."""

    def __init__(self, folder: Path, tables: Path, untuned: dict[str, str]) -> None:
        self.name = untuned["application"]
        self.table = tables / "phi" / f"{self.name}.csv"
        self.file = folder / f"{self.name}.json"
        problem = json.loads(self.table.with_suffix(".json").read_text())
        problem["objective"] = {"minimize": "time * power"}
        problem["fixed"] = {"base_time": float(untuned["time"]), "base_power": float(untuned["power"])}
        problem["table"] = str(self.table)
        self.file.write_text(json.dumps(problem))
        self.parameters = list(problem["parameters"])
        with self.table.open() as file:
            self.runs = {
                tuple(row[name] for name in self.parameters): Run(float(row["time"]), float(row["power"]))
                for row in csv.DictReader(file)
            }
        self.least_energy = min(one.energy for one in self.runs.values())

    def run_of(self, config: Config) -> Run:
        return self.runs[tuple(str(config.get(name, "")).lower() for name in self.parameters)]

    def score(self, config: Config) -> float:
        return 100 * self.least_energy / self.run_of(config).energy


@dataclass(frozen=True)
class Answer:
    application: Application
    recommended: Config
    best_predicted: Config


def command(application: Application, database: Path, *options: object) -> list[object]:
    return ["recommend", application.file, "--model", "published", "--json", "--db", database, *options]


def draw(base: Path, newcomers: list[Application], options: list[object], seed: int) -> list[Answer]:
    """The newcomers arrive in a random order. Each one's probes stay in the base as feedback for those after it."""
    answers = []
    with scratch() as folder:
        for application in random.Random(seed).sample(newcomers, len(newcomers)):
            words = command(application, folder / "probes.db", "--knowledge", base, "--seed", seed, *options)
            answer = json.loads(output(folder, *words))
            answers.append(Answer(application, answer["config"], answer["candidates"][0]["config"]))
    return answers


def report_quality(base: Path, newcomers: list[Application], draws: int, rating: list[str]) -> None:
    for probes, reported in THESIS.items():
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rounds = list(pool.map(partial(draw, base, newcomers, ["--probes", probes, *rating]), range(1, draws + 1)))
        means = [statistics.mean(one.application.score(one.recommended) for one in answers) for answers in rounds]
        predicted = statistics.mean(one.application.score(one.best_predicted) for row in rounds for one in row)
        print(
            f"{probes} probes: recommended {statistics.mean(means):.1f} (draws from {min(means):.1f} to "
            f"{max(means):.1f}), best predicted {predicted:.1f}; the thesis {reported}",
            flush=True,
        )


def report_energy(base: Path, newcomers: list[Application], draws: int) -> None:
    powers, speeds = [], []
    for seed in range(1, draws + 1):
        frugal, fast = (draw(base, newcomers, ["--probes", ENERGY_PROBES, *one], seed) for one in (EFFICIENCY, SPEED))
        for first, second in zip(frugal, fast, strict=True):
            aware, unaware = (one.application.run_of(one.best_predicted) for one in (first, second))
            powers.append(100 * (aware.power / unaware.power - 1))
            speeds.append(100 * (unaware.time / aware.time - 1))
    print(
        f"rated by efficiency instead of speed: power {statistics.mean(powers):+.1f} %, "
        f"speed {statistics.mean(speeds):+.1f} %; the thesis -7.5 % and -0.8 %"
    )


def is_quick(base: Path, application: Application) -> bool:
    run(base.parent, *command(application, base, "--probes", 3, "--seed", 1))
    results = []
    for name, rating in RATINGS.items():
        runs = [run(base.parent, *command(application, base, *rating)).seconds for _ in range(TIMED_RUNS)]
        results.append(meets_limit(f"a recommendation by the rating of the {name}", statistics.median(runs), 0.3, " s"))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=ROOT.parent / "shared" / "tables")
    parser.add_argument("--draws", type=int, default=30, help="0 leaves only the timing")
    parser.add_argument("--rating", choices=RATINGS, default="thesis", help="its first one, or lamarck's default")
    args = parser.parse_args()
    with scratch() as folder, (args.tables / "phi-base-runs.csv").open() as file:
        applications = [Application(folder, args.tables.resolve(), row) for row in csv.DictReader(file)]
        newcomers = [one for one in applications if one.name in NEWCOMERS]
        base = folder / "base.db"
        for application in applications:
            if application not in newcomers:
                run(folder, "import", application.table, "--problem", application.file, "--db", base)
        if args.draws > 0:
            report_quality(base, newcomers, args.draws, RATINGS[args.rating])
            report_energy(base, newcomers, (args.draws + 9) // 10)
        return 0 if is_quick(base, newcomers[0]) else 1


if __name__ == "__main__":
    sys.exit(main())
