"""The examples and presets that come with the program."""

import csv
import io
import json
import shutil
import sys

from user import LAMARCK, ROOT, UserCase


class Bundled(UserCase):
    def sweep_preset(self, name: str, count: int, **keys: object) -> None:
        self.succeed("lamarck", "init", "--preset", name)
        once = {"extends": "problem.json", "deterministic": True, "cutoff": False, **keys}
        (self.folder / "once.json").write_text(json.dumps(once))
        self.succeed("lamarck", "sweep", "once.json", "--sample", str(count))
        trials = csv.DictReader(io.StringIO(self.succeed("lamarck", "export", "--format", "csv")))
        self.assertEqual({trial["status"] for trial in trials}, {"ok"})

    def calls(self) -> set[str]:
        return set((self.folder / "calls").read_text().splitlines())

    def test_the_openmp_preset_sets_what_the_runtime_understands(self) -> None:
        self.script("app", f'echo "$OMP_SCHEDULE ${{OMP_WAIT_POLICY-unset}}" >>{self.folder}/calls; echo 1')
        # Not every machine has huge pages.
        self.sweep_preset("openmp", 30, fixed={"huge_pages": False})
        self.assertGreater(len(self.calls()), 8)
        for call in self.calls():
            self.assertRegex(call, r"^(static|(dynamic|guided),\d+) (unset|active|passive)$")

    def test_the_mpi_preset_keeps_within_the_cores(self) -> None:
        self.script("app", "true")
        self.script("mpiexec", f'echo "$1 $2 $OMP_NUM_THREADS" >>{self.folder}/calls; exec "$3"')
        self.put_on_path(self.folder)
        self.sweep_preset("mpi", 10)
        self.assertEqual(self.calls(), {"-n 1 1", "-n 1 2", "-n 2 1"})

    def test_the_cmake_preset_builds_a_project(self) -> None:
        project = "cmake_minimum_required(VERSION 3.16)\nproject(app CXX)\nadd_executable(app app.cpp)\n"
        (self.folder / "CMakeLists.txt").write_text(project)
        (self.folder / "app.cpp").write_text('#include <stdio.h>\nint main() { puts("1"); }\n')
        self.sweep_preset("cmake", 1)

    def test_the_python_example_drives_ask_tell(self) -> None:
        self.succeed("lamarck", "init", "--example", "ask-tell", "my copy")
        printed = self.succeed(sys.executable, "my copy/drive.py", "--budget", "12", "--seed", "1")
        best = json.loads(self.succeed("lamarck", "best", "--json"))
        self.assertEqual(json.loads(printed.removeprefix("Best:")), best["config"])
        self.assertGreaterEqual(best["metrics"]["ratio"], 2)

    def test_an_example_is_copied_whole_and_replaces_no_edit(self) -> None:
        self.succeed("lamarck", "init", "--example", "poisson")
        self.succeed("diff", "-r", "-x", "__pycache__", ROOT / "examples/poisson", "poisson")
        (self.folder / "poisson/poisson.json").write_text("mine")
        self.assertIn("--force", self.refuse("lamarck", "init", "--example", "poisson"))
        self.assertEqual((self.folder / "poisson/poisson.json").read_text(), "mine")
        self.assertIn("'poisson'", self.refuse("lamarck", "init", "--example", "poison"))
        self.refuse("lamarck", "init", "--example", "kernels", "--preset", "mpi")

    def test_a_knowledge_file_names_a_configuration_with_its_virtual_parameters(self) -> None:
        poisson = ROOT / "examples/poisson"
        whole = (poisson / "poisson.knowledge").read_text().replace('"red-black"', '"None"')
        for text in (whole, 'solver_smoother_jacobiType = false\nsolver_smoother_coloring = "None"\n'):
            (self.folder / "Mine.KNOWLEDGE").write_text(text)
            options = ["--config", "Mine.KNOWLEDGE", "--config", "minLevel=3", "--json"]
            config = json.loads(self.succeed("lamarck", "check", poisson / "2d-const.json", *options))["config"]
            self.assertEqual([config[name] for name in ("smoother", "minLevel", "opt_unroll")], ["gauss-seidel", 3, 1])

    def test_a_program_without_its_folders_says_what_is_missing(self) -> None:
        alone = self.folder / "bin/lamarck"
        alone.parent.mkdir()
        shutil.copy(LAMARCK, alone)
        for command in (["demo"], ["init", "--preset", "mpi"]):
            self.assertIn(f"{self.folder}/share/lamarck/", self.refuse(alone, *command, status=1))

    def test_the_demo_asks_for_a_folder_that_it_can_write(self) -> None:
        (self.folder / "file").touch()
        self.assertIn("name another folder", self.refuse("lamarck", "demo", "file/demo"))
