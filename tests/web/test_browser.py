"""The report and the live page in headless Chromium."""

import itertools
import json
import random
import subprocess

from fixtures import MARKUP, shell_problem
from in_browser import CLASHES, InBrowser


class WithHostileProblem(InBrowser):
    def write_hostile_problem(self) -> None:
        """Markup as its name, in its values, and in the log of every third trial."""
        problem = shell_problem('[ $(($1 % 3)) != 1 ] || {{ echo "error: $V" >&2; exit 1; }}', name=MARKUP)
        problem["parameters"] = {"x": {"range": [1, 9]}, "y": {"range": [1, 9]}, "v": [MARKUP, "<b>" + MARKUP]}
        problem["baseline"] = {"x": 9, "y": 9, "v": MARKUP}
        problem["aspects"] = {"platform": MARKUP}
        problem["units"] = {"time": "<i>"}
        assert isinstance(problem["stages"], list)
        problem["stages"][0]["env"] = {"V": "{v}"}
        self.write("problems/<img src=x>.json", problem)

    def check_markup_is_text(self) -> None:
        self.assertEqual(self.browser.texts("article h1"), [MARKUP])
        self.assertTrue(any(MARKUP in log for log in self.browser.texts("main pre.log")))
        self.assertEqual(self.browser.texts("img, i, main script"), [])
        self.assertNotEqual(self.browser.run("return document.title"), "1")


class Report(WithHostileProblem):
    def open_report(self, *options: object) -> None:
        self.lamarck("report", *options)
        self.browser.open((self.folder / "report.html").as_uri())

    def tune_table(self, name: str, slope: float, *options: object, **more: object) -> None:
        noise = random.Random(name)
        lines = ["tile,threads,scheme,spare,status,time,energy"]
        for tile, threads, scheme, spare in itertools.product(range(8, 200, 8), [1, 2, 4, 8], "abc", range(8)):
            time = (1 + abs(tile - 64) / 100) * (1 + slope / threads) * noise.uniform(1, 1.02)
            result = "build_failed,," if scheme == "c" and threads > 2 else f"ok,{time},{time * (40 + 25 * threads)}"
            lines.append(f"{tile},{threads},{scheme},{spare},{result}")
        self.write(f"{name}.csv", "\n".join(lines))
        tiles = {"range": [8, 192], "step": 8}
        problem = {
            "family": "tiles",
            "parameters": {
                "tile": tiles,
                "threads": [1, 2, 4, 8],
                "scheme": ["a", "b", "c"],
                "spare": {"range": [0, 7]},
            },
            "baseline": {"tile": 8, "threads": 1, "scheme": "a", "spare": 0},
            "units": {"time": "ms", "energy": "mJ"},
            "table": f"{name}.csv",
        }
        self.lamarck("tune", self.write(f"{name}.json", problem | more), "--strategy", "classic", "--seed", 1, *options)

    def test_every_section_is_drawn_legibly_offline_and_prints(self) -> None:
        objectives = [{"minimize": "time"}, {"minimize": "energy"}]
        self.tune_table("wide", 4, "--budget", 500, "--populations", 20, objective=objectives)
        self.tune_table("alike", 3, "--budget", 100)
        self.tune_table("unlike", -0.8, "--budget", 100)
        self.open_report("--problem", "wide")
        sections = ["Best configuration", "How to use it", "Convergence", "Good and bad results", "Relevance"]
        sections += [
            "Results by value",
            "Failures",
            "Pareto front",
            "What carries over in its family",
            "Related problems",
            "Searches",
        ]
        self.assertEqual(self.browser.texts("h2"), sections)
        self.assertEqual(len(self.browser.texts("[id$=convergence] .panel")), 20)
        self.assertIn("time (ms)", self.browser.texts("[id$=convergence] text.title")[1])
        self.assertEqual(self.browser.texts("svg.chart:not(:has(text.title))"), [])
        self.assertEqual(self.browser.run(CLASHES), [])
        self.assertEqual(self.browser.run("return performance.getEntriesByType('resource')"), [])
        self.assertEqual(self.browser.run("return getComputedStyle(document.querySelector('.cards')).display"), "grid")

        self.browser.hover("[id$=convergence] circle.best.ringed")
        best = json.loads(self.lamarck("best", "--problem", "wide", "--json").stdout)
        self.browser.await_text("#tip:not([hidden])", f"Trial {best['trial']}: time {best['objective']:.4g}")
        self.assertEqual(self.browser.complaints(), [])

        printed = subprocess.run(["pdftotext", "-", "-"], input=self.browser.pdf(), capture_output=True, check=True)
        pages = printed.stdout.decode().split("\f")[:-1]
        self.assertIn("Speed-up", pages[0])
        self.assertLessEqual(len(pages), 7)
        self.assertEqual([one for one in sections if not any(one in page for page in pages)], [])

        self.open_report()
        self.assertEqual(self.browser.texts("h1"), ["tiles", "alike", "unlike", "wide"])
        links = (
            "return [...document.links].filter((link) => !link.download && !document.querySelector(link.hash)).length"
        )
        self.assertEqual(self.browser.run(links), 0)
        self.assertEqual(self.browser.run(CLASHES), [])

    def test_values_and_logs_stay_text(self) -> None:
        self.write_hostile_problem()
        self.lamarck("tune", "problems/<img src=x>.json", "--budget", 40, "--seed", 1, "--strategy", "random")
        self.open_report()
        self.check_markup_is_text()
        self.browser.hover("[id$=values] .panel:has([aria-label$=' v']) .target")
        self.browser.await_text("#tip", MARKUP)
        self.check_markup_is_text()
        self.assertEqual(self.browser.complaints(), [])
        self.assertLessEqual(self.browser.run("return document.documentElement.scrollWidth - innerWidth"), 0)

    def test_the_policy_would_stop_a_script_that_got_in(self) -> None:
        self.lamarck("tune", self.write("p.json", shell_problem("true")), "--budget", 1)
        page = self.lamarck("report", "--output", "-").stdout.replace("<main>", "<script>document.title=1</script>")
        self.browser.open(self.write("tampered.html", page).as_uri())
        self.assertNotEqual(self.browser.run("return document.title"), "1")
        self.assertIn("Content Security Policy", self.browser.complaints()[0])


class Anomalies(InBrowser):
    def open_trace(self, cores: int, tasks: int, *options: str) -> None:
        """Core 1 is disturbed. One type is markup, and differs in size."""
        noise = random.Random(1)
        events = []
        for core in range(cores):
            start = 0.0
            for _ in range(tasks):
                name, work = noise.choice([("gemm", 2), (MARKUP, noise.uniform(1, 4))])
                length = 100 * work * noise.uniform(1, 1.1) * (3 if core == 1 and noise.random() < 0.3 else 1)
                event = {"ph": "X", "name": name, "pid": 1, "tid": core, "ts": start, "dur": length}
                events.append(event | {"args": {"work": work}})
                start += length + 10
        self.lamarck("anomalies", self.write("<img src=x>.json", events), "--html", "page.html", *options)
        self.browser.open((self.folder / "page.html").as_uri())
        self.assertEqual(self.browser.texts(".finding h3")[0], "Anomalies concentrate on thread 1")
        self.assertEqual(self.browser.run(CLASHES), [])
        self.assertEqual(self.browser.texts("img, main script"), [])
        self.assertEqual(self.browser.complaints(), [])

    def test_each_task_is_a_bar_and_anomalies_stand_out(self) -> None:
        self.open_trace(4, 60, "--work", "work")
        found = json.loads(self.lamarck("anomalies", "<img src=x>.json", "--work", "work", "--json").stdout)
        self.assertEqual(len(self.browser.texts("[id$=space-time] .chart rect")), 240)
        self.assertEqual(len(self.browser.texts("[id$=space-time] .chart rect.best")), found["anomalies"])
        self.assertEqual(len(self.browser.texts("[id$=histograms] .panel")), 2)
        self.assertEqual(len(self.browser.texts("[id$=sizes] .panel")), 1)
        self.browser.hover("[id$=space-time] .chart rect.best")
        self.browser.await_text("#tip:not([hidden])", "on thread 1")

    def test_many_tasks_on_many_resources_are_drawn_together_with_a_detail(self) -> None:
        self.open_trace(150, 100)
        self.assertEqual(len(self.browser.texts("[id$=space-time] .chart")), 2)
        self.assertIn("Each row stands for 2 resources", self.browser.texts("[id$=space-time] figcaption")[0])
        self.assertIn("thread 1", self.browser.texts("[id$=space-time] figure:first-of-type text"))
        self.assertLess(self.browser.run("return document.querySelectorAll('*').length"), 6000)


class LivePage(WithHostileProblem):
    def test_a_search_is_queued_watched_stopped_and_resumed_through_a_tunnel(self) -> None:
        server = self.serve_problems()
        self.sign_in(server)
        self.browser.find("[name=problem] option")
        self.assertEqual(self.browser.texts("[name=problem] option"), ["gated.json", "quick.json"])
        self.browser.fill("[name=budget]", "20")
        self.browser.click("#order button")
        self.browser.await_text("#searches td", "1 of 20")
        self.browser.await_text("main .card", "the baseline is the best")
        self.browser.click("#queue button:last-child")
        self.browser.await_text("#queue td", "stopped")
        self.browser.await_text("#searches button", "Resume")
        self.write("problems/gate", "")
        self.browser.click("#searches button")
        self.browser.await_text("#searches td", "20 of 20")
        self.browser.await_text("main h2", "Convergence")
        self.browser.click("#queue button")
        self.browser.await_text("#log", "it was interrupted")

        self.browser.download("#save", "report.html", self.folder)
        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(self.browser.run("return document.cookie + location.search + location.hash"), "")

        self.browser.fill("[name=time]", "soon")
        self.browser.click("#order button")
        self.browser.await_text("#complaint", "duration")
        self.browser.call("/refresh", {})
        self.browser.await_text("main h2", "Convergence")
        server.end()
        self.browser.await_text("#offline", "not up to date")

    def test_values_and_logs_stay_text(self) -> None:
        self.write_hostile_problem()
        server = self.serve("--problems", "problems")
        server.await_state(server.queue(problem="<img src=x>.json", budget=40, seed=1, strategy="random"), "done")
        self.sign_in(server)
        self.browser.click("#queue button")
        self.browser.await_text("#log", MARKUP)
        self.browser.await_text("main h2", "Failures")
        self.assertIn(MARKUP, self.browser.texts("#searches td"))
        self.check_markup_is_text()
        self.assertEqual(self.browser.complaints(), [])
