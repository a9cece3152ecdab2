"""Stages are confined on the nodes too."""

from case import ClusterCase


class Confinement(ClusterCase):
    def test_a_tree_that_names_its_own_path_stays_as_it_was(self) -> None:
        tree = self.folder / "app"
        tree.mkdir()
        (tree / "m.c").write_text("int main(void) { return 0; }\n")
        (tree / "m").write_text("my release build")
        build, run = f"cc {{flags}} m.c -o {tree}/m", f"{tree}/m && echo $SLURMD_NODENAME > {tree}/m.c"
        places = ["--tree", "app", "--db", "lamarck.db", "--work-dir", "app/work"]
        self.allocated("flags", "--build", build, "--run", run, "--budget", "4", "--seed", "1", *places)
        self.assertEqual({trial["status"] for trial in self.trials()}, {"ok"})
        self.assertIn(self.trials()[0]["node"], {"n1", "n2", "n3"})
        self.assertEqual((tree / "m").read_text(), "my release build")
        self.assertEqual((tree / "m.c").read_text(), "int main(void) { return 0; }\n")
