"""Tunes three Poisson variants live, predicts the fourth from its aspects, and measures that against its baseline."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from harness import LAMARCK, ROOT, output, scratch

VARIANTS = ["2d-const", "2d-var", "3d-const", "3d-var"]


def problem_of(variant: str) -> Path:
    return ROOT / "examples" / "poisson" / f"{variant}.json"


def tune(folder: Path, variant: str, *options: object) -> str:
    """Gives the winner as JSON."""
    jobs = len(os.sched_getaffinity(0))
    answer = json.loads(output(folder, "tune", problem_of(variant), "--jobs", jobs, "--json", *options))
    print(f"{variant}: speed-up {answer['speedup']:.2f} after {answer['run']['trials']} evaluations", flush=True)
    return json.dumps(answer["config"])


def predict(folder: Path, variant: str, database: Path, model: str) -> str | None:
    """Gives the baseline with the generated values as JSON, or None if there are none."""
    arguments = ["knowledge", "generate", str(problem_of(variant)), "--db", str(database), "--model", model]
    if subprocess.run([LAMARCK, *arguments, "--output", "fixed.json"], cwd=folder, check=False).returncode != 0:
        return None
    config = json.loads(output(folder, *arguments, "--json"))["config"]
    return json.dumps(config) if config else None


def compare(folder: Path, variant: str, entrants: dict[str, str]) -> bool:
    """True if the first two entrants are significantly faster than the baseline."""
    command = [LAMARCK, "compare", str(problem_of(variant)), "baseline", *entrants.values(), "--json"]
    # A prediction that fails is a result too, though it ends the command with status 1.
    answer = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False).stdout
    results = json.loads(answer)["entrants"][1:]
    for label, result in zip(entrants, results, strict=True):
        if result["failed"]:
            print(f"{label}: fails with {result['status']}")
        else:
            low, high = result["interval"]
            print(f"{label}: speed-up {result['speedup']:.2f} (95 % interval {low:.2f} to {high:.2f})")
    return all(result["significant"] for result in results[:2])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--predict", choices=VARIANTS, default="3d-var")
    parser.add_argument("--budget", type=int, default=100, help="evaluations for each of the other three")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", choices=["family", "thesis"], default="family")
    parser.add_argument("--db", type=Path, help="keep the searches here, and skip variants that it holds")
    parser.add_argument("--then", type=int, metavar="N", help="also tune the fourth for N, with --fix and without")
    args = parser.parse_args()
    with scratch() as folder:
        database = args.db.resolve() if args.db else folder / "family.db"
        stored = json.loads(output(folder, "status", "--db", database, "--json")) if database.exists() else {}
        tuned = {search["problem"] for search in stored.get("searches", [])}
        for variant in VARIANTS:
            if variant != args.predict and f"poisson-{variant}" not in tuned:
                tune(folder, variant, "--db", database, "--budget", args.budget, "--seed", args.seed)
        prediction = predict(folder, args.predict, database, args.model)
        if prediction is None:
            print("The searches give no prediction; raise --budget.")
            return 1
        entrants = {"the prediction, without a measurement": prediction}
        recommended = output(folder, "recommend", problem_of(args.predict), "--db", database, "--json")
        entrants["the recommendation, without a probe"] = json.dumps(json.loads(recommended)["config"])
        if args.then:
            options = ["--budget", args.then, "--seed", args.seed]
            entrants["tuned with --fix"] = tune(folder, args.predict, *options, "--db", "a.db", "--fix", "fixed.json")
            entrants["tuned from nothing"] = tune(folder, args.predict, *options, "--db", "b.db")
        return 0 if compare(folder, args.predict, entrants) else 1


if __name__ == "__main__":
    sys.exit(main())
