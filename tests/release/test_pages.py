"""Runs the commands of the README and of the guides, in the order of the page, as a reader would.

Of a guide, the blocks marked `sh` are run; `bash` marks those that need what a test cannot have. Slow examples get a
smaller input and a third of the budget, unless LAMARCK_FULL_PAGES is set, which also prints what the commands say.
"""

import os
import re
import shutil
import tempfile
import time
import unittest
from pathlib import Path

import cluster
from user import LAMARCK, ROOT, UserCase, fenced

GUIDES = ROOT / "docs/guides"
IS_FULL = "LAMARCK_FULL_PAGES" in os.environ

# Commands that make an example quicker. A grid with two levels fewer has 16 times the discretisation error.
SHRINK = {
    "poisson": """sed -i '/"maxLevel"/{s/10/8/; s/7/5/}; s/error </& 16 */' poisson/poisson.json
                  sed -i 's/-O3/-O1/' poisson/poissongen/makefile.py""",
    "kernels": "sed -i 's/: 700;/: 70;/; s/: 1200;/: 500;/' kernels/stencil.c kernels/dense.c",
}


def shortened(commands: str) -> str:
    if not re.search("poisson|lamarck flags", commands):
        return commands
    for name, shrink in SHRINK.items():
        commands = commands.replace(f"init --example {name}\n", f"init --example {name}\n{shrink}\n")
    commands = re.sub(r"(?m)^sleep \d+", "sleep 2", commands)
    commands = re.sub(r"lamarck flags (?!.*--budget)", "lamarck flags --budget 12 ", commands)
    return re.sub(r"(?<=--budget )\d+", lambda old: str(max(int(old[0]) // 3, 12)), commands)


class PageCase(UserCase):
    def setUp(self) -> None:
        super().setUp()
        # It is evening, so a deadline of 07:00 is far away.
        self.environment["TZ"] = f"EVENING{time.gmtime().tm_hour - 19}"

    def follow(self, commands: str) -> str:
        """Both streams. Each command must succeed."""
        # Spinning threads crawl beside other tests.
        self.environment["OMP_WAIT_POLICY"] = "passive"
        if not IS_FULL:
            commands = shortened(commands)
        printed = self.succeed("bash", "-exo", "pipefail", "-c", f"exec 2>&1\n{commands}")
        if IS_FULL:
            print(printed)
        return printed

    def follow_guide(self, name: str) -> str:
        return self.follow("".join(fenced(GUIDES / f"{name}.md", "sh")))


class Links(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_a_heading(self) -> None:
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
                with self.subTest(f"{page}: {path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings])

    def test_the_readme_names_every_page_and_every_guide_is_run(self) -> None:
        for page in ROOT.glob("docs/**/*.md"):
            self.assertIn(f"({page.relative_to(ROOT)})", (ROOT / "README.md").read_text())
        for guide in GUIDES.iterdir():
            self.assertIn(f'follow_guide("{guide.stem}")', Path(__file__).read_text())


class Pages(PageCase):
    def test_readme(self) -> None:
        (self.folder / "build").symlink_to(LAMARCK.parent)
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        if not IS_FULL:
            self.follow(f"cd examples\n{SHRINK['poisson']}")
        readme = (ROOT / "README.md").read_text().replace("--until 07:00", "--until 07:00 --budget 72")
        lines = re.findall(r"(?m)^    (\S.*)", readme)
        # These would run this test again. CI is made of them, and the test of the packages runs the others.
        elsewhere = (ROOT / ".ci/run").read_text() + (ROOT / "tests/release/test_packages.py").read_text()
        for line in lines:
            if line.startswith("./dev"):
                self.assertRegex(elsewhere, rf'dev(", "| ){line.split()[1]}\b')
        printed = "".join(self.follow(line) for line in lines if not line.startswith("./dev"))
        self.assertIn("Speed-up:", printed)

    def test_overnight(self) -> None:
        self.addCleanup(self.attempt, "lamarck", "stop", "--db", "night.db")
        self.assertIn("interrupted", self.follow_guide("overnight"))
        self.assertIn("poisson-2d-const", (self.folder / "night.html").read_text())

    def test_unseen_variant(self) -> None:
        self.assertIn("Inheriting from", self.follow_guide("unseen-variant"))

    def test_fixed_parameters(self) -> None:
        self.assertRegex(self.follow_guide("fixed-parameters"), r'#define TUNED_order "i[jk]{2}"')
        self.assertIn('"ikj"', (self.folder / "fixed.json").read_text())

    def test_exastencils(self) -> None:
        self.follow_guide("exastencils")
        self.assertIn("solver_smoother_numPre", (self.folder / "tuned.knowledge").read_text())

    def test_compiler_flags(self) -> None:
        self.assertIn("Build from scratch with:", self.follow_guide("compiler-flags"))


@unittest.skipUnless(cluster.is_installed(), "Slurm is not installed: ./dev setup slurmctld slurmd")
class OnSlurm(PageCase):
    def test_slurm(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="lamarck-slurm-")))
        self.environment = self.enterContext(cluster.running_cluster(folder)).environment.copy()
        self.put_on_path(LAMARCK.parent)
        self.assertRegex(self.follow_guide("slurm"), r"(?m),n[12]\b")
