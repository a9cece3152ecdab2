"""Drives examples/poisson/generate.py through its command line, and builds and runs what it writes."""

import json
import math
import random
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "poisson"

Options = dict[str, bool | int | float | str]

JACOBI: Options = {
    "solver_smoother_jacobiType": True,
    "solver_smoother_coloring": "None",
    "solver_smoother_damping": 0.8,
}
GAUSS_SEIDEL: Options = {"solver_smoother_coloring": "None"}
RED_BLACK: Options = {"solver_smoother_coloring": "red-black"}
THREADS: Options = {"omp_enabled": True, "omp_numThreads": 2}
TILES: Options = {"poly_optLevel_fine": 3, "poly_tileSize_x": 16}
VARIANTS: list[Options] = [
    {"dimensionality": dimensions, "coefficients": coefficients, "maxLevel": level}
    for dimensions, level in ((2, 6), (3, 5))
    for coefficients in ("constant", "variable")
]


@dataclass(frozen=True)
class Generated:
    status: int
    stdout: str
    stderr: str
    files: dict[str, str]

    @property
    def repairs(self) -> dict[str, str]:
        """The last value given to each repaired key."""
        return dict(re.findall(r"(?m)^WARN:  Setting Knowledge\.this\.(\w+) from \S+ to (\S+) \(.+\)$", self.stdout))


@dataclass(frozen=True)
class Solved:
    stdout: str
    residuals: list[float]
    error: float


def on_baseline(options: Options) -> str:
    """A knowledge file that sets `options` on top of poisson.knowledge."""
    assignments = "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())
    return (EXAMPLE / "poisson.knowledge").read_text() + assignments


def generate_in(folder: Path, knowledge: str, settings: str = "", platform: str = "") -> Generated:
    inputs = {
        "x.settings": (EXAMPLE / "poisson.settings").read_text() + settings,
        "x.knowledge": knowledge,
        "x.platform": (EXAMPLE / "poisson.platform").read_text() + platform,
    }
    for name, text in inputs.items():
        (folder / name).write_text(text)
    command = [sys.executable, str(EXAMPLE / "generate.py"), *inputs]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    return Generated(
        run.returncode, run.stdout, run.stderr, {f.name: f.read_text() for f in folder.glob("generated/*")}
    )


def generate(knowledge: str, settings: str = "", platform: str = "") -> Generated:
    with tempfile.TemporaryDirectory() as folder:
        return generate_in(Path(folder), knowledge, settings, platform)


def generate_all(configurations: Iterable[Options]) -> list[Generated]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(generate, map(on_baseline, configurations)))


def solve(options: Options) -> Solved:
    """Generates, builds and runs a solver; raises if any of the three fails."""
    with tempfile.TemporaryDirectory() as folder:
        generated = generate_in(Path(folder), on_baseline(options))
        assert generated.status == 0, generated.stderr
        output = Path(folder, "generated")
        subprocess.run(["make", "--silent"], cwd=output, check=True, timeout=120)
        stdout = subprocess.check_output(["./exastencils"], cwd=output, text=True, timeout=60)
    residuals = re.findall(r"(?:Starting residual:|iterations is) (\S+)", stdout)
    (error,) = re.findall(r"Maximum error: (\S+)", stdout)
    return Solved(stdout, [float(residual) for residual in residuals], float(error))


def solve_all(configurations: Iterable[Options]) -> list[Solved]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(solve, configurations))


def random_options(rng: random.Random) -> Options:
    """Any convergent configuration, with tiles and work thresholds small enough to matter on small grids."""
    choices: dict[str, list[bool | int | float | str]] = {
        "solver_smoother_numPre": [0, 1, 2, 3],
        "solver_smoother_numPost": [1, 2, 3],
        "solver_smoother_damping": [0.9, 1.0, 1.2],
        "solver_cycle": ["V", "F", "W"],
        "solver_maxNumIts": [200],
        "minLevel": [1, 2, 3],
        "poly_optLevel_fine": [0, 1, 2, 3],
        "poly_numFinestLevels": [1, 2, 4],
        "poly_tileSize_x": [3, 12, 1000],
        "poly_tileSize_y": [1, 7, 1000],
        "opt_unroll": [1, 2, 3, 4],
        "omp_numThreads": [1, 3, 4],
        "omp_minWorkItemsPerThread": [900],
    }
    for key, parameter in read_problem("poisson.json")["parameters"].items():
        if parameter.get("values") == [False, True]:
            choices[key] = [False, True]
    return {key: rng.choice(values) for key, values in choices.items()} | rng.choice([JACOBI, GAUSS_SEIDEL, RED_BLACK])


def read_problem(name: str) -> dict[str, Any]:
    return dict(json.loads(re.sub(r"(?m)^\s*//.*$", "", (EXAMPLE / name).read_text())))


class EmittedCode(unittest.TestCase):
    def test_every_searched_option_changes_the_source(self) -> None:
        context = VARIANTS[3] | THREADS | TILES | {"opt_unroll": 2}
        changes: Options = {
            "solver_smoother_jacobiType": True,
            "solver_smoother_coloring": "None",
            "solver_smoother_numPre": 3,
            "solver_smoother_numPost": 3,
            "solver_smoother_damping": 1.15,
            "solver_cycle": "F",
            "minLevel": 1,
            "poly_optLevel_fine": 1,
            "poly_numFinestLevels": 1,
            "poly_tileSize_x": 24,
            "poly_tileSize_y": 8,
            "opt_useAddressPrecalc": False,
            "opt_vectorize": False,
            "opt_unroll": 3,
            "opt_unroll_interleave": True,
            "opt_fuseResidualRestriction": True,
            "opt_storeInverseDiagonal": True,
            "data_alignFieldPointers": True,
            "omp_enabled": False,
            "omp_numThreads": 4,
            "omp_useCollapse": True,
            "omp_minWorkItemsPerThread": 100,
        }
        space = read_problem("poisson.json")
        unsearched = {"smoother", "maxLevel", "solver_targetResReduction", "_largest_error"}
        self.assertEqual(set(changes), {*space["parameters"], *space["derived"]} - unsearched)
        runs = generate_all([context, *(context | {key: value} for key, value in changes.items())])
        self.assertEqual(len({run.files["solver.cpp"] for run in runs}), len(changes) + 1)

    def test_the_baseline_is_the_knowledge_file_and_needs_no_repair(self) -> None:
        baseline = read_problem("poisson.json")["baseline"]
        self.assertEqual(baseline.pop("smoother"), "red-black")
        for path in sorted(EXAMPLE.glob("[23]d-*.json")):
            with self.subTest(path.name):
                variant = read_problem(path.name)["variant"]
                fixed = variant | {"maxLevel": 10 if variant["dimensionality"] == 2 else 7}
                from_file, from_space = generate_all([fixed, fixed | baseline | RED_BLACK])
                self.assertEqual(from_file, from_space)
                self.assertEqual(from_file.stdout, "DBG:   Done!\n")


class Solvers(unittest.TestCase):
    def test_random_configurations_converge_with_second_order_error(self) -> None:
        rng = random.Random(1)
        for variant in VARIANTS:
            coarser = variant | {"maxLevel": int(variant["maxLevel"]) - 1}
            configurations = [base | random_options(rng) for base in (variant, variant, coarser)]
            with self.subTest(configurations=configurations):
                *fine, coarse = solve_all(configurations)
                for run in fine:
                    self.assertLessEqual(run.residuals[-1], 1e-8 * run.residuals[0])
                    self.assertAlmostEqual(run.error / fine[0].error, 1, delta=1e-3)
                    self.assertAlmostEqual(coarse.error / run.error, 4, delta=0.1)

    def test_optimisations_leave_the_iterates_unchanged(self) -> None:
        # Multigrid converges despite a wrong update order, so only the residual history would reveal one.
        optimised = TILES | THREADS
        optimised |= {"poly_tileSize_x": 11, "poly_tileSize_y": 5, "omp_minWorkItemsPerThread": 4000}
        optimised |= {"opt_unroll": 3, "opt_unroll_interleave": True, "opt_fuseResidualRestriction": True}
        optimised |= {"opt_storeInverseDiagonal": True, "data_alignFieldPointers": True, "omp_useCollapse": True}
        plain: Options = {"opt_vectorize": False, "opt_useAddressPrecalc": False}
        for smoother in (JACOBI, GAUSS_SEIDEL, RED_BLACK):
            with self.subTest(smoother=smoother):
                algorithm = VARIANTS[3] | smoother | {"solver_smoother_numPre": 3, "solver_maxNumIts": 3}
                expected, actual = solve_all([algorithm | plain, algorithm | optimised])
                for wanted, residual in zip(expected.residuals, actual.residuals, strict=True):
                    self.assertTrue(math.isclose(wanted, residual, rel_tol=1e-5), (expected, actual))

    def test_a_diverging_solver_reports_and_exits_normally(self) -> None:
        run = solve(VARIANTS[0] | JACOBI | {"solver_smoother_damping": 1.9})
        self.assertGreater(run.residuals[-1], run.residuals[0])
        self.assertGreater(run.error, 1)
        self.assertRegex(run.stdout, r"Residual after 30 iterations is \S+ --- convergence factor is \S+\n")
        for timer in ("setup", "solve"):
            self.assertRegex(run.stdout, rf"Mean mean total time for Timer {timer}:  \d\.\d+e[+-]\d+\n")


class Repairs(unittest.TestCase):
    def test_each_repair_is_announced_and_gives_the_code_of_the_repaired_file(self) -> None:
        cases: list[tuple[Options, Options]] = [
            ({"omp_enabled": True, "omp_numThreads": 1}, {"omp_enabled": False}),
            (GAUSS_SEIDEL | THREADS, {"omp_enabled": False, "omp_numThreads": 1}),
            (THREADS | {"omp_useCollapse": True}, {"omp_useCollapse": False}),
            (TILES | {"poly_tileSize_x": 10**9}, {"poly_tileSize_x": 0, "poly_optLevel_fine": 2}),
            (JACOBI | {"poly_optLevel_fine": 1}, {"poly_optLevel_fine": 0}),
            ({"poly_numFinestLevels": 3}, {"poly_numFinestLevels": 2}),
            ({"opt_unroll_interleave": True}, {"opt_unroll_interleave": False}),
            (GAUSS_SEIDEL | {"opt_unroll": 2, "opt_unroll_interleave": True}, {"opt_unroll_interleave": False}),
            ({"opt_vectorize": False, "data_alignFieldPointers": True}, {"data_alignFieldPointers": False}),
            ({"opt_storeInverseDiagonal": True}, {"opt_storeInverseDiagonal": False}),
            ({"minLevel": 12, "poly_optLevel_fine": 2}, {"minLevel": 9, "poly_numFinestLevels": 1}),
        ]
        for asked, repairs in cases:
            with self.subTest(asked=asked):
                repaired, clean = generate_all([asked, asked | repairs])
                self.assertEqual(repaired.repairs, {key: json.dumps(value) for key, value in repairs.items()})
                self.assertEqual(clean.repairs, {})
                self.assertEqual(repaired.files, clean.files)

    def test_fail_on_constraint_makes_a_repair_fatal(self) -> None:
        run = generate("omp_enabled = true", settings="failOnConstraint = true")
        self.assertEqual((run.status, run.files), (1, {}))
        self.assertRegex(run.stderr, "^ERROR: .*omp_enabled")

    def test_check_only_mode_prints_repairs_and_writes_nothing(self) -> None:
        settings = 'cancelIfOutFolderExists = true configName = "omp=$omp_enabled$"'
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "generated").mkdir()
            run = generate_in(Path(folder), "omp_enabled = true", settings)
        self.assertEqual((run.status, run.files, run.repairs), (1, {}, {"omp_enabled": "false"}))
        self.assertIn("DBG:   Setting configName to omp=false\n", run.stdout)
        self.assertRegex(run.stderr, r"^ERROR: Output path \S+ already exists but cancelIfOutFolderExists is set")
        self.assertEqual(generate("", settings).status, 0)


class InputFiles(unittest.TestCase):
    def test_unknown_keys_warn_and_are_ignored(self) -> None:
        run = generate('l3tmp_smoother = "RBGS"', settings="opt_unroll = 2", platform="hw_gpu = true")
        self.assertEqual(run.files, generate("").files)
        for attempt in ("Knowledge$.l3tmp_smoother to RBGS", "Settings$.opt_unroll to 2", "Platform$.hw_gpu to true"):
            self.assertIn(f"WARN:  Trying to set parameter {attempt} but this parameter is undefined\n", run.stdout)

    def test_imports_comments_lists_and_number_forms(self) -> None:
        knowledge = "opt_unroll = 2 import 'sub/a' /* \n */ solver_maxNumIts = 010 solver_smoother_damping = 1 // end"
        settings = "buildfileGenerators = { } buildfileGenerators += 'MakefileGenerator' timeStrategies = false"
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "sub").mkdir()
            Path(folder, "sub", "a").write_text('import "b"\r\nsolver_maxNumIts = 5')
            Path(folder, "sub", "b").write_text("opt_unroll = 3 solver_targetResReduction = 1.E-3")
            run = generate_in(Path(folder), knowledge, settings)
        self.assertEqual(run, generate("opt_unroll = 3 solver_maxNumIts = 10 solver_targetResReduction = 0.001"))

    def test_bad_input_is_fatal_and_says_why(self) -> None:
        cases = {
            "\nomp_enabled = True": "parse failure: x.knowledge:2",
            "opt_unroll = 2;": "parse failure",
            "solver_smoother_damping = .5": "parse failure",
            "names = { 1, }": "parse failure",
            "opt_unroll = 2.0": "Knowledge$.opt_unroll to 2.0 but data types are incompatible",
            "omp_enabled = 1": "incompatible",
            "opt_unroll += 1": "incompatible",
            "poly_tileSize_x = 4294967296": "incompatible",
            "import 'absent'": "Cannot read absent",
            "import 'x.knowledge'": "imports itself",
            "opt_unroll = - 7": "opt_unroll is -7",
            "solver_smoother_coloring = '9-way'": "must be one of None, red-black",
            "solver_smoother_numPre = 0 solver_smoother_numPost = 0": "at least one smoothing step",
            "mpi_enabled = true": "no MPI support",
        }
        for knowledge, reason in cases.items():
            with self.subTest(knowledge):
                run = generate(knowledge)
                self.assertEqual((run.status, run.files), (1, {}))
                self.assertRegex(run.stderr, f"^ERROR: .*{re.escape(reason)}")


if __name__ == "__main__":
    unittest.main()
