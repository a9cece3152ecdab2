"""The databases of all schema versions so far can be read and resumed. make_fixture.py made them."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from user import ROOT, UserCase

FIXTURES = sorted((ROOT / "tests/release/fixtures").iterdir())


def rows_of(table: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(table)))


def content_of(file: Path) -> dict[str, list[dict[str, Any]]]:
    with closing(sqlite3.connect(f"file:{file}?immutable=1", uri=True)) as database:
        database.row_factory = sqlite3.Row
        tables = [row["name"] for row in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        return {table: [dict(row) for row in database.execute(f"SELECT * FROM {table}")] for table in tables}


class Fixture(UserCase):
    def ask(self, *arguments: str) -> str:
        return self.succeed("lamarck", *arguments, "--db", "results.db")

    def assert_unchanged(self, problem: str, expected: Any) -> None:
        """A later version may say more, but nothing else."""
        best = json.loads(self.ask("best", "--problem", problem, "--json"))
        self.assertEqual(best | expected["best"], best)
        rows = rows_of(self.ask("export", "--problem", problem, "--format", "csv"))
        self.assertEqual([row | old for row, old in zip(rows, rows_of(expected["table"]), strict=True)], rows)
        json.loads(self.ask("export", "--problem", problem, "--format", "json"))

    def assert_opens(self, fixture: Path) -> None:
        shutil.copytree(fixture, self.folder, dirs_exist_ok=True)
        expected = json.loads((fixture / "expected.json").read_text())
        for problem, answers in expected.items():
            self.assert_unchanged(problem, answers)
        self.assertIn("waiting", self.ask("status"))
        self.assertIn("order", self.ask("analyze", "--problem", "finished", "--format", "relevance"))
        self.assertIn("größer als erlaubt", self.ask("report", "--output", "-"))
        self.assertIn("100", self.ask("roofline", "--problem", "finished"))
        self.succeed("lamarck", "merge", "results.db", "--db", "merged.db")

        resumed = json.loads(self.ask("resume", "--json"))
        self.assertEqual(
            [(one["problem"], one["trials"]) for one in resumed["problems"]], [("interrupted", 10), ("waiting", 10)]
        )
        before = rows_of(expected["interrupted"]["table"])
        after = rows_of(self.ask("export", "--problem", "interrupted", "--format", "csv"))
        self.assertEqual([row | old for row, old in zip(after, before, strict=False)], after[: len(before)])
        self.assert_unchanged("finished", expected["finished"])

    def test_each_is_read_and_resumed(self) -> None:
        for fixture in FIXTURES:
            with self.subTest(fixture.name):
                self.setUp()
                self.assert_opens(fixture)

    def test_schema_1_is_read_untouched_and_migrated_with_every_row(self) -> None:
        shutil.copytree(ROOT / "tests/release/fixtures/v1", self.folder, dirs_exist_ok=True)
        database = self.folder / "results.db"
        before, old = database.read_bytes(), content_of(database)
        best = json.loads(self.ask("best", "--problem", "finished", "--json"))
        self.assertIsNone(best["current"])
        self.assertIn("0.1.0", best["unobserved"])
        self.assertEqual(database.read_bytes(), before)

        with (self.folder / "measure.sh").open("a") as script:
            script.write("# edited\n")
        changes = json.loads(self.ask("best", "--problem", "finished", "--json"))["changes"]
        self.assertEqual(changes, ["measure.sh has changed"])

        self.assertTrue(json.loads(self.ask("tune", "finished.json", "--budget", "3", "--json"))["current"])
        new = content_of(database)
        for table, rows in old.items():
            for row, migrated in zip(rows, new[table][: len(rows)], strict=True):
                self.assertEqual(migrated | row | {"inputs": None}, migrated | {"inputs": None}, table)

    def test_todays_schema_has_a_fixture_with_every_table_filled(self) -> None:
        (self.folder / "p.json").write_text('{"parameters": {"x": [1]}}')
        self.ask("ask-tell", "p.json")
        layout = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        with closing(sqlite3.connect(self.folder / "results.db")) as new:
            (version,) = new.execute("PRAGMA user_version").fetchone()
            columns = set(new.execute(layout))
        shutil.copy(ROOT / f"tests/release/fixtures/v{version}/results.db", self.folder / "fixture.db")
        with closing(sqlite3.connect(self.folder / "fixture.db")) as old:
            self.assertEqual(set(old.execute(layout)), columns, "a changed schema needs a new version")
            for table, _ in columns:
                self.assertIsNotNone(old.execute(f"SELECT * FROM {table}").fetchone(), table)
