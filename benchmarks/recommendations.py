"""How good the default recommendations are on whole tables, and how often their intervals hold."""

import argparse
import csv
import json
import random
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Config, meets_limit, output, run, scratch
from published_recommender import NEWCOMERS

PROBES = [0, 3, 6, 14]
ASKED = 60
TIMED_RUNS = 11


class Table:
    """Writes a problem that replays it. The Xeon Phi applications are tuned for energy."""

    def __init__(self, folder: Path, file: Path) -> None:
        self.csv = file
        self.file = folder / f"{file.stem}.json"
        problem = json.loads(file.with_suffix(".json").read_text())
        metrics = ["time", "power"] if problem["family"] == "phi" else ["time"]
        problem.update(table=str(file), deterministic=True, objective={"minimize": " * ".join(metrics)})
        self.file.write_text(json.dumps(problem))
        self.parameters = {name: spec["values"] for name, spec in problem["parameters"].items()}
        with file.open() as rows:
            self.costs = {
                tuple(row[name] for name in self.parameters): float(row["time"]) * float(row.get("power", 1))
                for row in csv.DictReader(rows)
                if row["status"] == "ok"
            }
        self.optimum = min(self.costs.values())

    def cost_of(self, config: Config) -> float:
        return self.costs.get(tuple(str(config.get(name, "")).lower() for name in self.parameters), float("inf"))

    def sample(self, count: int) -> list[str]:
        keys = random.Random(1).sample(list(self.costs), count)
        return [",".join(f"{n}={v}" for n, v in zip(self.parameters, key, strict=True) if v) for key in keys]


@dataclass(frozen=True)
class Quality:
    score: float
    coverage: float


def judge(table: Table, base: Path, probes: int) -> Quality:
    asked = [f"--predict={config}" for config in table.sample(ASKED)]
    with scratch() as folder:
        words = ["recommend", table.file, "--knowledge", base, "--probes", probes, "--seed", 1, "--json", *asked]
        answer = json.loads(output(folder, *words))
    held = []
    for prediction in answer["predictions"]:
        cost = table.cost_of(prediction["config"])
        interval = prediction["value"] or prediction["share_of_best"]
        truth = cost if prediction["value"] else table.optimum / cost
        held.append(interval["low"] <= truth and (interval["high"] is None or truth <= interval["high"]))
    return Quality(100 * table.optimum / table.cost_of(answer["config"]), 100 * statistics.mean(held))


def stock(base: Path, tables: list[Table]) -> Path:
    for table in tables:
        run(base.parent, "import", table.csv, "--problem", table.file, "--db", base)
    return base


def is_quick(table: Table, base: Path) -> bool:
    results = []
    for probes in (0, 3):
        run(base.parent, "recommend", table.file, "--db", base, "--probes", probes, "--seed", 1)
        runs = [run(base.parent, "recommend", table.file, "--db", base).seconds for _ in range(TIMED_RUNS)]
        results.append(meets_limit(f"a recommendation with {probes} stored probes", statistics.median(runs), 0.3, " s"))
    return all(results)


def report_recommendations(tables: Path) -> bool:
    """The newcomers of the thesis have its base. Each GPU has the others of its kernel."""
    with scratch() as folder:
        phi = [Table(folder, file) for file in sorted(tables.glob("phi/*.csv"))]
        base = stock(folder / "phi.db", [one for one in phi if one.csv.stem not in NEWCOMERS])
        families = {"phi": [(one, base) for one in phi if one.csv.stem in NEWCOMERS]}
        for name in ("convolution", "gemm"):
            family = [Table(folder, file) for file in sorted(tables.glob(f"{name}/*.csv"))]
            families[name] = [
                (one, stock(one.file.with_suffix(".db"), [other for other in family if other is not one]))
                for one in family
            ]
        for name, cases in families.items():
            for probes in PROBES:
                results = [judge(table, database, probes) for table, database in cases]
                score = statistics.mean(one.score for one in results)
                coverage = statistics.mean(one.coverage for one in results)
                print(f"{name}, {probes} probes: score {score:.1f}, intervals hold {coverage:.0f} %", flush=True)
        return is_quick(*families["phi"][0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, default=ROOT.parent / "shared")
    return 0 if report_recommendations(parser.parse_args().reference.resolve() / "tables") else 1


if __name__ == "__main__":
    sys.exit(main())
