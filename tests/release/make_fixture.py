"""Makes fixtures/vN/results.db with the real program, and notes what it says of it. Later versions must say the same.

It needs perf and a C compiler. Run it again only while schema version N is unreleased.
A new version gets a new folder, and the old one stays.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from user import LAMARCK, ROOT

# A database records where it was made, so that is a place which tells nothing of the maker.
PLACE = Path("/tmp/lamarck-fixture")
PROBLEMS = ["finished", "told", "imported", "interrupted"]
SLOW_PROGRAM = """volatile double divisor = 3, sum;
int main(void) {
    for (int i = 0; i < 300000000; ++i)
        sum += i / divisor;
}
"""
KEPT_OF_BEST = ["config", "metrics", "objective", "trial", "speedup", "statuses"]


def lamarck(*arguments: str, answers: str = "") -> str:
    command = [str(LAMARCK), *arguments]
    return subprocess.run(command, cwd=PLACE, input=answers, stdout=subprocess.PIPE, text=True, check=True).stdout


def problem(name: str, **keys: object) -> str:
    (PLACE / f"{name}.json").write_text(json.dumps({"extends": "space.json", **keys}) + "\n")
    return f"{name}.json"


def interrupt_a_campaign() -> None:
    problems = [problem(name, fixed={"size": size}) for name, size in (("interrupted", 2), ("waiting", 3))]
    command = [str(LAMARCK), "tune", *problems, "--db", "results.db", "--budget", "20", "--seed", "2"]
    with subprocess.Popen(command, cwd=PLACE, env=os.environ | {"FIXTURE_DELAY": "0.3"}) as campaign:
        while not any(one["problem"] == "interrupted" and one["trials"] >= 3 for one in searches()):
            time.sleep(0.1)
        lamarck("stop", "--db", "results.db")
        campaign.wait()


def searches() -> Any:
    return json.loads(lamarck("status", "--db", "results.db", "--json"))["searches"]


def diagnose() -> None:
    (PLACE / "slow.c").write_text(SLOW_PROGRAM)
    stages = [{"run": ["cc", "-O{opt}", "{problem_dir}/slow.c", "-o", "slow"], "produces": "slow"}, {"run": ["./slow"]}]
    keys = {"aspects": {"platform": "any"}, "parameters": {"opt": [2]}, "baseline": {"opt": 2}, "stages": stages}
    (PLACE / "diagnosed.json").write_text(json.dumps(keys))
    lamarck("diagnose", "diagnosed.json", "--db", "results.db", "--no-search")


def fill() -> None:
    lamarck("tune", problem("finished"), "--db", "results.db", "--budget", "16", "--seed", "1", "--populations", "2")
    ceilings = ["--flops", "1e9", "--bytes", "4e9", "--peak", "100", "--bandwidth", "10"]
    lamarck("roofline", "--db", "results.db", *ceilings)
    answers = [
        {"id": 1, "metrics": {"time": 2.5}, "repairs": {"padding": 8}},
        {"id": 2, "status": "timeout", "message": "größer als erlaubt"},
    ]
    told = problem("told", stages=None, output=None, deterministic=True)
    lamarck("ask-tell", told, "--db", "other.db", "--seed", "1", answers="\n".join(map(json.dumps, answers)))
    lamarck("merge", "other.db", "--db", "results.db")
    (PLACE / "table.csv").write_text("x,order,weight,status,time\n1,rows,,ok,3\n1,rows,,ok,3.5\n2,rows,,timeout,\n")
    lamarck("import", "table.csv", "--problem", problem("imported"), "--db", "results.db")
    diagnose()
    interrupt_a_campaign()


def forget_the_machine() -> int:
    """Gives the schema's version."""
    with closing(sqlite3.connect(PLACE / "results.db", isolation_level=None)) as database:
        for key in ("host", "cpu", "system"):
            database.execute("UPDATE search SET machine = json_replace(machine, ?, ?)", (f"$.{key}", f"some {key}"))
        # The system's files and the maker's variables would be changes on any other machine.
        database.execute("DELETE FROM input WHERE name NOT LIKE ?", (f"{PLACE}%",))
        database.execute("UPDATE revision SET variables = NULL")
        database.execute("VACUUM")
        return int(database.execute("PRAGMA user_version").fetchone()[0])


def main() -> int:
    fixtures = ROOT / "tests/release/fixtures"
    PLACE.mkdir()
    try:
        for name in ("space.json", "measure.sh"):
            shutil.copy(max(fixtures.glob(f"*/{name}")), PLACE)
        fill()
        folder = fixtures / f"v{forget_the_machine()}"
        expected = {}
        for name in PROBLEMS:
            best = json.loads(lamarck("best", "--db", "results.db", "--problem", name, "--json"))
            table = lamarck("export", "--db", "results.db", "--problem", name, "--format", "csv")
            expected[name] = {"best": {key: best[key] for key in KEPT_OF_BEST}, "table": table}
        folder.mkdir(exist_ok=True)
        (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
        for name in ("results.db", "space.json", "measure.sh", "finished.json", "interrupted.json", "waiting.json"):
            shutil.copy(PLACE / name, folder)
    finally:
        shutil.rmtree(PLACE)
    return 0


if __name__ == "__main__":
    sys.exit(main())
