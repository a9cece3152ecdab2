"""The real generator, where EXASTENCILS names its checkout with Compiler/Compiler.jar built."""

import json
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from cluster import is_installed, running_cluster
from user import UserCase


@unittest.skipUnless("EXASTENCILS" in os.environ, "EXASTENCILS is not set")
class RealGenerator(UserCase):
    def setUp(self):
        super().setUp()
        checkout = Path(os.environ["EXASTENCILS"])
        for name in ("Examples", "Testing/SISC"):
            shutil.copytree(checkout / name, self.folder / name)
        (self.folder / "Compiler").symlink_to(checkout / "Compiler")
        self.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}

    def init(self, stem, ending):
        self.succeed(
            "lamarck",
            "init",
            "exastencils",
            f"{stem}.{ending}",
            f"{stem}.knowledge",
            "Examples/lib/linux.platform",
            "--cpus",
            "2",
            "--force",
        )

    def test_a_smoother_that_a_layer_file_sets_is_tuned_and_exported(self):
        self.init("Examples/Poisson/2D_FD_Poisson_fromL2", "settings")
        (self.folder / "fixed.json").write_text(
            '{"solver_smoother_numPre": 1, "solver_smoother_damping": 1.2, "poly_optLevel_fine": 0}'
        )
        best = json.loads(
            self.succeed(
                "lamarck", "tune", "problem.json", "--fix", "fixed.json", "--budget", "2", "--seed", "1", "--json"
            )
        )
        self.assertLessEqual(best["metrics"]["reduction"], 1e-10)
        self.succeed("lamarck", "export", "--trial", str(best["trial"]), "--output", "tuned.knowledge")
        command = (self.folder / "tuned.knowledge").read_text().splitlines()[-1].split("with: ")[1]
        self.succeed("sh", "-c", command)
        self.assertRegex((self.folder / "Examples/Poisson/2D_FD_Poisson_fromL2.exa3").read_text(), r"numPre +=\s1\b")

    def check_two_ranks(self, *allocation, run=None):
        self.init("Testing/SISC/2D_VarCoeff", "exa4")
        (self.folder / "two.json").write_text(
            json.dumps({"extends": "problem.json", "exastencils": {"run": run or {}}})
        )
        printed = self.succeed(*allocation, "lamarck", "check", "two.json", "--try")
        self.assertIn("mpiexec -n 2", printed)
        self.assertIn("It works", printed)

    def test_a_case_without_settings_runs_on_two_ranks(self):
        self.check_two_ranks()

    @unittest.skipUnless("OPEN_MPI_5" in os.environ, "OPEN_MPI_5 is not set")
    def test_it_runs_with_open_mpi_5(self):
        self.put_on_path(Path(os.environ["OPEN_MPI_5"]) / "bin")
        self.environment["OMPI_CXX"] = "g++"
        self.check_two_ranks()

    @unittest.skipUnless(is_installed(), "Slurm is not installed")
    def test_it_runs_under_slurm_on_one_node_and_on_two(self):
        with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder), 2) as slurm:
            self.environment["SLURM_CONF"] = slurm.environment["SLURM_CONF"]
            self.check_two_ranks(*slurm.salloc())
            self.check_two_ranks(*slurm.salloc(), run={"nodes": 2})
