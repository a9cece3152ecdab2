"""The settings that `init exastencils` writes, under the real Open MPI. OPEN_MPI_5 names the prefix of version 5."""

import os
import shutil
import unittest
from pathlib import Path

from user import UserCase

GENERATOR = """cd generated; echo 'all:' > Makefile
cat > exastencils <<'END'
#!/bin/sh
env -u OMP_NUM_THREADS nproc > "$TEST/rank$OMPI_COMM_WORLD_RANK"
test $OMPI_COMM_WORLD_RANK != 0 || { echo Starting residual: 0; echo Mean mean total time for Timer solve: 5; }
END
chmod +x exastencils"""


class Binding(UserCase):
    def check_ranks(self):
        self.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        self.environment["TEST"] = str(self.folder)
        self.script("generate", GENERATOR)
        (self.folder / "a.exa3").write_text("generate solver for u in eq")
        (self.folder / "a.platform").write_text("")
        cpus = len(os.sched_getaffinity(0))
        # Two ranks are bound to a core each, and more ranks than cores are refused, unless the settings say otherwise.
        for ranks in (2, cpus + 1):
            (self.folder / "a.knowledge").write_text(
                f"dimensionality = 2 mpi_enabled = true mpi_numThreads = {ranks} omp_enabled = false\n"
                f"domain_numBlocks = {ranks} domain_rect_numBlocks_x = {ranks}"
            )
            files = ["a.exa3", "a.knowledge", "a.platform"]
            options = ["--generator", "./generate", "--cpus", str(ranks), "--force"]
            self.succeed("lamarck", "init", "exastencils", *files, *options)
            self.assertIn("It works", self.succeed("lamarck", "check", "problem.json", "--try"))
            self.assertEqual([int(file.read_text()) for file in self.folder.glob("rank*")], [cpus] * ranks)

    @unittest.skipUnless(shutil.which("mpiexec"), "no mpiexec")
    def test_the_systems_version_leaves_each_rank_all_cpus(self):
        self.check_ranks()

    @unittest.skipUnless("OPEN_MPI_5" in os.environ, "OPEN_MPI_5 is not set")
    def test_version_5_leaves_each_rank_all_cpus(self):
        self.put_on_path(Path(os.environ["OPEN_MPI_5"]) / "bin")
        self.assertIn(") 5.", self.succeed("mpiexec", "--version"))
        self.check_ranks()
