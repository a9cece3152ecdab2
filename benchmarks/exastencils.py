"""The thesis's experiment on the real ExaStencils, and what one evaluation costs there.

Three Poisson problems are tuned, and the fourth gets its knowledge from them. The generator must be built.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import LAMARCK, meets_limit, output, run, scratch

LEVELS = {2: (4, 10), 3: (2, 7)}
UNSEEN = "dimension=3D,coefficients=variable"


def poisson(dimensions: int, is_variable: bool) -> str:
    """Layer 2 for -div(a grad u) = 1 on the unit cube, with finite differences."""
    axes = "xyz"[:dimensions]

    def weight(axis: str, side: int) -> str:
        point = [f"( vf_nodePos_{one} + {side / 2 if one == axis else 0.0} * vf_gridWidth_{one} )" for one in axes]
        coefficient = f"( 1.0 + 4.0 * {' * '.join(point)} )" if is_variable else "1.0"
        return f"{coefficient} / vf_gridWidth_{axis} ** 2".replace("+ -", "- ")

    neighbours = [(axis, side) for axis in axes for side in (-1, 1)]
    entries = [f"{[0] * dimensions} => " + " + ".join(weight(*one) for one in neighbours)]
    entries += [f"{[side * (one == axis) for one in axes]} => -1.0 * {weight(axis, side)}" for axis, side in neighbours]
    lines = [f"Domain global< {[0] * dimensions} to {[1] * dimensions} >"]
    lines += ["Field u with Real on Node of global = 0.0", "Field u on boundary = 0.0"]
    lines += ["Field f with Real on Node of global = 1.0", "Operator A from Stencil {", *entries, "}"]
    return "\n".join([*lines, "Equation balance { A * u == f }", ""])


def write_family(folder: Path, exastencils: Path, *options: object) -> None:
    """The baseline is the solver of the generator's own examples, on all CPUs."""
    solver = 'solver_targetResReduction = 1e-6 solver_smoother_damping = 0.8 solver_smoother_coloring = "red-black"'
    for dimensions, (coarsest, finest) in LEVELS.items():
        for coefficients in ("constant", "variable"):
            stem = folder / f"{dimensions}D-{coefficients}"
            stem.with_suffix(".exa2").write_text(poisson(dimensions, coefficients == "variable"))
            stem.with_suffix(".exa3").write_text(f"generate solver for u in balance with {{\n{solver}\n}}\n")
            stem.with_suffix(".knowledge").write_text(
                f"dimensionality = {dimensions} minLevel = {coarsest} maxLevel = {finest}\n"
                'discr_type = "FiniteDifferences"\n'
                f"mpi_enabled = false omp_enabled = true omp_numThreads = {len(os.sched_getaffinity(0))}\n"
                "omp_parallelizeLoopOverFragments = false omp_parallelizeLoopOverDimensions = true\n"
            )
    (folder / "linux.platform").write_text('targetOS = "Linux"\n')
    # From there, `init` finds the generator.
    files = [folder / "{dimension}-{coefficients}.exa2", folder / "{dimension}-{coefficients}.knowledge"]
    variants = ["--variants", "dimension=2D,3D", "--variants", "coefficients=constant,variable"]
    run(
        exastencils,
        "init",
        "exastencils",
        *files,
        folder / "linux.platform",
        *variants,
        *options,
        "--force",
        "--output",
        folder / "poisson.json",
    )


def with_released_commands(variant: Path) -> Path:
    """What release 0.1.0 runs: java without options, the Makefile as it is, and no proxy."""
    command = json.loads(
        next(line for line in variant.read_text().splitlines() if '"generator"' in line).split(":", 1)[1][:-1]
    )
    plain = {"generator": [word for word in command if not word.startswith("-X")], "make": {"shell": "make"}}
    released = variant.with_name("released.json")
    released.write_text(json.dumps({"extends": variant.name, "exastencils": plain, "proxy": None}))
    return released


def measure_cost(folder: Path) -> bool:
    variant = folder / "poisson-variants" / "2D-constant.json"
    released = with_released_commands(variant)
    seconds = dict.fromkeys((released, variant), 0.0)
    for config in ("opt_unroll=1", "opt_vectorize=true", "poly_optLevel_fine=2"):
        for file in seconds:
            used = run(folder, "check", file, "--config", config, "--try").cpu_seconds
            print(f"{config}, {file.stem}: {used:.1f} CPU seconds", flush=True)
            seconds[file] += used
    return meets_limit("CPU time against 0.1.0", seconds[variant] / seconds[released], 0.45, "")


def count_configurations(folder: Path, shares: list[list[int]], seed: int) -> bool:
    """The two searches run at the same time, each on its share of the CPUs."""

    def count(file: Path, cpus: list[int]) -> int:
        os.sched_setaffinity(0, cpus)
        options = ["--db", f"{file.stem}.db", "--time", "20m", "--seed", seed, "--jobs", len(cpus)]
        answer = json.loads(output(folder, "tune", file, *options, "--json"))
        searches = json.loads(output(folder, "status", "--db", f"{file.stem}.db", "--json"))["searches"]
        print(f"{file.stem}: {answer['speedup']:.2f}x, trials", {one["problem"]: one["trials"] for one in searches})
        return sum(search["trials"] for search in searches)

    variant = folder / "poisson-variants" / "2D-constant.json"
    with ThreadPoolExecutor() as pool:
        released, now = pool.map(count, (with_released_commands(variant), variant), shares)
    return meets_limit("configurations with 0.1.0's commands, against now", released / now, 1 / 3)


def tune(folder: Path, variant: str, *options: object) -> str:
    """Gives the winner as JSON."""
    answer = json.loads(output(folder, "tune", "poisson.json", "--variant", variant, "--json", *options))
    search = answer["run"]
    print(f"{variant}: {answer['speedup']:.2f}x after {search['trials']} evaluations, {search['statuses']}", flush=True)
    return json.dumps(answer["config"])


def experiment(folder: Path, budget: int, full_budget: int, seed: int) -> bool:
    """Each search on the fourth problem has a database of its own, so that none learns from another."""
    options = ["--seed", seed, "--jobs", len(os.sched_getaffinity(0))]
    for variant in ("2D,coefficients=constant", "2D,coefficients=variable", "3D,coefficients=constant"):
        tune(folder, f"dimension={variant}", "--budget", budget, *options)
    unseen = ["poisson.json", "--variant", UNSEEN]
    generated = json.loads(output(folder, "knowledge", "generate", *unseen, "--output", "fixed.json", "--json"))
    options += ["--knowledge", "lamarck.db"]
    entrants = {
        "the generated file": json.dumps(generated["config"]),
        "the recommendation": json.dumps(json.loads(output(folder, "recommend", *unseen, "--json"))["config"]),
        "10 evaluations with the file fixed": tune(
            folder, UNSEEN, "--db", "short.db", "--budget", 10, "--fix", "fixed.json", *options
        ),
        "the full search": tune(folder, UNSEEN, "--db", "full.db", "--budget", full_budget, *options),
    }
    # An entrant that fails is a result too, though it ends the command with status 1.
    command = [LAMARCK, "compare", *unseen, "baseline", *entrants.values(), "--json"]
    answer = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False).stdout
    (folder / "comparison.json").write_text(answer)
    results = json.loads(answer)["entrants"][1:]
    for label, result in zip(entrants, results, strict=True):
        figures = (
            "fails"
            if result["failed"]
            else "{:.2f}x (95 % interval {:.2f} to {:.2f})".format(result["speedup"], *result["interval"])
        )
        print(f"{label}: {figures}")
    _, recommended, short, full = results
    is_near = meets_limit("10 evaluations against the full search", short["objective"] / full["objective"], 1.05, "")
    return bool(recommended["significant"]) and is_near


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exastencils", type=Path, help="its checkout, with Compiler/Compiler.jar")
    parser.add_argument("--cost", action="store_true", help="measure the cost of an evaluation instead")
    parser.add_argument("--proxy", type=int, metavar="LEVELS", help="count what 20 minutes with that proxy try instead")
    parser.add_argument("--budget", type=int, default=60, help="evaluations for each of the three")
    parser.add_argument("--full-budget", type=int, default=100, help="for the full search on the fourth")
    parser.add_argument("--finalists", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="work in this folder")
    options = parser.parse_args()
    cpus = sorted(os.sched_getaffinity(0))
    halves = [cpus[: len(cpus) // 2], cpus[-(len(cpus) // 2) :]]
    if options.proxy:
        os.sched_setaffinity(0, halves[0])
    with scratch() as temporary:
        folder = options.keep.resolve() if options.keep else temporary
        folder.mkdir(exist_ok=True)
        write_family(
            folder, options.exastencils.resolve(), *(["--proxy-levels", options.proxy] if options.proxy else [])
        )
        family = folder / "poisson.json"
        family.write_text(
            family.read_text().replace('"extends"', f'"confirm": {{"finalists": {options.finalists}}},\n  "extends"')
        )
        if options.cost:
            is_met = measure_cost(folder)
        elif options.proxy:
            is_met = count_configurations(folder, halves, options.seed)
        else:
            is_met = experiment(folder, options.budget, options.full_budget, options.seed)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
