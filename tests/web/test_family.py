"""The morning after a campaign: a family's report, the files for later runs, and the page that offers them."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from fixtures import LAMARCK, eventually, shell_problem
from in_browser import CLASHES, InBrowser
from webdriver import Firefox

# simd pays everywhere, the good tile depends on the dimension, and spare does nothing.
PROGRAM = """
case $1$2 in 2D16|3D64) cost=10;; *) cost=20;; esac
case $3 in true) ;; *) cost=$((cost * 3));; esac
case $2$3$4 in 128false0) kill -SEGV $$;; 128false1) echo "error: no memory"; exit 3;; esac
echo "time: $((cost * $5)) ms"
"""

FAMILY = {
    "variants": {"dimension": ["2D", "3D"], "size": [1, 2]},
    "parameters": {"spare": [0, 1], "tile": [16, 32, 64, 128], "simd": [False, True]},
    "baseline": {"spare": 0, "tile": 32, "simd": False},
    "deterministic": True,
    "units": {"time": "ms"},
    "stages": [
        {
            "name": "run",
            "shell": "sh {problem_dir}/program.sh {dimension} {tile} {simd} {spare} {size}; exit $?",
            "metrics": {"time": {"regex": r"time: (\d+)"}},
        }
    ],
}


class AfterCampaign(InBrowser):
    """All variants but 3D of size 2 are tuned."""

    def setUp(self):
        super().setUp()
        self.write("my problems/program.sh", PROGRAM)
        self.write("my problems/solver.json", FAMILY)
        self.tune("--variant", "dimension=2D", "--variant", "dimension=3D,size=1", "--budget", 48)

    def tune(self, *options):
        self.lamarck("tune", "my problems/solver.json", "--seed", 1, *options)

    def open_report(self, *options):
        self.lamarck("report", *options)
        self.browser.open((self.folder / "report.html").as_uri())

    def open_page(self, delay=0, place=""):
        server = self.serve("--problems", "my problems")
        self.sign_in(server, delay, place)
        return server

    def rows(self, table):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(r => [...r.cells].map(c => c.textContent.trim()))"
        )
        return self.browser.run(script, f"{table} tr")

    def choose(self, select, value):
        self.browser.click(f"{select} option[value='{value}']")

    def run_elsewhere(self, command):
        path = f"{Path(LAMARCK).parent}:{os.environ['PATH']}"
        ended = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder / "elsewhere",
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(ended.returncode, 0, command + ended.stderr)
        return ended.stdout


class MainPaths(AfterCampaign):
    def test_the_report_opens_with_the_answer(self):
        self.open_report()
        self.assertEqual(self.browser.texts("#all h2")[:3], ["Results", "Winners side by side", "What carries over"])
        self.assertEqual(
            self.rows("#all .results")[1], ["solver-2d-1", "16", "60\xa0ms", "10\xa0ms", "6.00\xd7", "current"]
        )
        winners = self.rows("#all .winners")
        self.assertEqual(winners[0], ["Parameter", "2D, size 1", "2D, size 2", "3D, size 1"])
        self.assertEqual(winners[2:], [["tile", "16", "16", "64"], ["simd", "true", "true", "true"]])
        self.assertEqual(self.browser.texts("#r1-answer td:first-child"), ["spare", "tile", "simd"])
        found = [tip.split("\n")[0] for tip in self.browser.texts("#all-carry-over0 .target title")]
        self.assertEqual(found[0], "simd = true for all variants")
        self.assertCountEqual(found[1:], ["tile = 16 for dimension 2D", "tile = 64 for dimension 3D"])
        self.assertRegex(self.browser.texts("#all-carry-over0 li")[0], "^Not shown to matter.*spare$")
        self.assertEqual(self.browser.run(CLASHES), [])

    def test_a_file_for_an_untuned_variant_comes_over_a_slow_connection_and_fixes_a_search(self):
        self.open_page(delay=0.1)
        self.browser.click("#aspects [title=dimension] option:last-child")
        self.browser.fill("#aspects [title=size]", "2")
        self.browser.click("#variant button")
        self.browser.await_text("#answer p", "of the best performance")
        options = ["my problems/solver.json", "--variant", "dimension=3D,size=2", "--json"]
        recommended = json.loads(self.lamarck("recommend", *options).stdout)["config"]
        self.assertEqual({row[0]: json.loads(row[1]) for row in self.rows("#answer tbody")}, recommended)
        self.assertEqual(recommended["tile"], 64)

        name = "solver-3d-2-fixed.json"
        fixed = json.loads(
            self.browser.download(f"#answer [download='{name}']", name, self.folder / "elsewhere").read_text()
        )
        self.assertEqual(fixed, json.loads(self.lamarck("knowledge", "generate", *options).stdout)["fixed"])
        self.assertIs(fixed["simd"], True)
        (command,) = (one for one in self.browser.texts("#answer .command") if "--fix" in one)
        self.assertEqual(json.loads(self.run_elsewhere(command + " --json"))["run"]["plan"]["fix"], fixed)

        self.browser.click("#dispatch")
        self.browser.await_text("#answer h3", "Dispatch table")
        self.assertEqual(len(self.rows("#answer tbody")), 4)
        self.assertEqual(self.browser.complaints(), [])

    def test_save_takes_the_problem_that_was_just_chosen_and_a_reload_keeps_the_place(self):
        self.open_page(delay=0.1)
        self.browser.await_text("main h1", "solver")
        self.choose("#view", "r2")
        saved = self.browser.download("#save", "report.html", self.folder).read_text()
        name = json.loads(self.lamarck("best", "--revision", 2, "--json").stdout)["problem"]
        self.assertEqual(re.findall("<h1>(.*?)</h1>", saved), [name])
        eventually(lambda: self.browser.texts("main h1") == [name])
        for anchor, reloads in (("r1-failures", False), ("r1-failures", True), ("r3-relevance", False)):
            self.browser.call("/refresh", {}) if reloads else self.browser.run(f"location.hash = '{anchor}'")
            top = f"return Math.abs(document.getElementById('{anchor}')?.getBoundingClientRect().top) < innerHeight / 2"
            eventually(lambda top=top: self.browser.run(top))
            self.assertEqual(self.browser.run("return document.querySelector('#view select').value"), anchor[:2])


@unittest.skipUnless(shutil.which(Firefox.DRIVER), "it needs geckodriver and Firefox")
class MainPathsInFirefox(MainPaths):
    KIND = Firefox


class Details(AfterCampaign):
    def test_every_command_of_the_report_works_in_another_folder(self):
        self.open_report("--problem", "solver-3d-1")
        for name in self.browser.texts("a[download]"):
            self.browser.download(f"[download='{name}']", name, self.folder / "elsewhere")
        self.assertEqual(len(list((self.folder / "elsewhere").iterdir())), 4)
        commands = self.browser.texts(".command") + [
            one for one in self.browser.texts("code") if one.startswith("lamarck ")
        ]
        self.assertEqual(len(commands), 6)
        self.assertIn("time: 10 ms\n", [self.run_elsewhere(command) for command in commands])

    def test_failures_are_told_apart_and_a_variant_with_few_trials_is_listed(self):
        self.tune("--variant", "dimension=3D,size=2", "--budget", 2)
        self.open_report("--problem", "my problems/solver.json")
        labels = [text[3:] for text in self.browser.texts("#r1-failures .chart text") if "run:" in text]
        self.assertCountEqual(labels, ["run: crash (Segmentation fault)", "run: error: no memory"])
        self.assertIn("solver-3d-2 is left out: it has 2 working trials", self.browser.texts("#all .warning")[0])
        self.assertIn("no. 1 here, trial", " ".join(self.browser.texts("#r4 .card")))

    def test_a_report_and_its_files_name_no_home_folder_or_host(self):
        ended = subprocess.run(
            [LAMARCK, "report", "--output", "-"],
            cwd=self.folder,
            env=os.environ | {"HOME": str(self.folder)},
            capture_output=True,
            text=True,
            check=True,
        )
        self.assertNotIn(self.folder.name[len("lamarck-web-") :], ended.stdout)
        self.assertIn("--db $HOME/lamarck.db", html.unescape(ended.stdout))
        self.assertNotIn(f"<td>{os.uname().nodename}</td>" * (len(os.uname().nodename) > 2) or "\0", ended.stdout)

    def test_the_form_queues_variants_with_fixed_values_and_their_search_has_its_own_winner(self):
        server = self.open_page()
        self.write("my problems/base.json", {"parameters": {"x": [1, 2]}})
        self.write("my problems/bases/a.json", shell_problem("true"))
        self.write("my problems/chosen.json", {"variants": {"name": ["a"]}, "extends": "bases/{name}.json"})
        self.write("my problems/later.json", {"extends": "solver.json"})
        self.write("my problems/start.json", {"spare": 1})
        self.browser.await_text("[name=start] option", "start.json")
        eventually(lambda: len(self.browser.texts("[name=problem] option")) == 3)
        self.assertEqual(self.browser.texts("[name=problem] option"), ["chosen.json", "later.json", "solver.json"])
        self.choose("[name=variants]", "dimension=2D,size=1")
        self.choose("[name=start]", "start.json")
        self.browser.act("#fix-upload", "value", {"text": str(self.write("slow.json", {"tile": 32}))})
        self.browser.fill("[name=until]", "2099-01-01 07:00")
        self.browser.click("#order button")
        self.browser.await_text("#queue td", "fix tile=32")
        order = server.await_state(1, "done")["order"]
        self.assertEqual(
            (order["problem"], order["variants"], order["start"]),
            ("solver.json", ["dimension=2D,size=1"], "start.json"),
        )

        self.browser.await_text("#searches tr:first-child td", "10.00\xa0ms")
        self.browser.await_text("#searches tr:last-child td", "fixed tile=32")
        self.browser.click("#searches tr:last-child button:last-child")
        self.browser.await_text("main .fixed", "tile=32")
        self.assertIn("20\xa0ms", self.browser.texts("main .card strong"))
        self.assertEqual(self.browser.complaints(), [])

    def test_an_edited_input_shows_while_the_page_is_open(self):
        self.open_page()
        self.browser.await_text("#all .results td", "current")
        self.write("my problems/program.sh", PROGRAM + "# edited")
        self.browser.await_text("#searches td", "not current")
        self.browser.await_text("#all .results td", "not current")

    def test_the_routes_refuse_what_the_family_does_not_have(self):
        server = self.serve("--problems", "my problems")
        self.assertEqual(
            server.get("/families")["families"],
            [{"family": "solver", "aspects": {"dimension": ["2D", "3D"], "size": ["1", "2"]}}],
        )
        self.assertEqual(server.get("/recommendation?variant=dimension=2D,size=64")["config"]["tile"], 16)
        self.assertEqual(json.loads(server.get("/files?problem=solver-3d-1")["files"][0]["content"])["tile"], 64)
        for query in ("variant=dimension=4D,size=1", "variant=dimension=2D,size=x", "variant=size=1", "x=1"):
            self.assertEqual(server.send("GET", f"/api/v1/recommendation?{query}").status, 400, query)
        self.assertEqual(server.send("GET", "/api/v1/dispatch-table?family=other").status, 404)
        for wrong in ({"variants": ["dimension=../x"]}, {"fix": {"tile": 5}}, {"start": "../slow.json"}):
            self.assertIn(server.send("POST", "/api/v1/queue", {"problem": "solver.json"} | wrong).status, (400, 403))
