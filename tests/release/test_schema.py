"""The JSON Schema says what the program's reader does."""

import copy
import importlib.util
import json
import re
import sys
import unittest
from collections.abc import Iterator
from typing import Any

from user import ROOT, UserCase, fenced

# Debian's package serves any Python on the PATH.
sys.path.append("/usr/lib/python3/dist-packages")

SCHEMA = json.loads((ROOT / "problems/file/problem.schema.json").read_text())
METER = {"call": ["true"], "prints": "watts", "regex": "(.)", "scale": 1, "interval": "1s"}
METRICS = {
    "time": {"regex": "(.)", "file": "f", "pick": "min", "scale": 2},
    "j": {"json": "f", "key": "k"},
    "c": {"csv": "f", "column": 1, "row": "r"},
    "a": {"anomalies": "f", "rule": "far", "work": "w"},
    "u": {"usage": "cpu_time"},
    "w": "wall",
}
STAGE = {
    "name": "s",
    "run": ["true"],
    "env": {"A": "b"},
    "files": {"a": "text", "b": {"template": "a.knowledge", "directory": "."}},
    "inputs": ["a.knowledge"],
    "produces": ["a"],
    "timeout": 1,
    "memory": "1G",
    "output_limit": "1M",
    "exclusive": True,
    "placement": {"cores": 1, "threads_per_core": 1, "policy": "none"},
    "huge_pages": False,
    "nodes": 1,
    "confine": {
        "tree": "{problem_dir}",
        "copy": "{work_dir}",
        "show": ["*.dat"],
        "read_only": ["/usr"],
        "writable": ["{problem_dir}/out"],
        "mounts": [{"path": "{problem_dir}/a.csv", "source": "{work_dir}/a"}],
    },
}
FILES = {"settings": "a.knowledge", "knowledge": "a.knowledge", "platform": "a.knowledge", "directory": "."}
SOLVER = {"timer": "t", "residual_reduction": 0.1, "precheck": False, "mpiexec": ["m"], "inputs": "a.knowledge"}
SOLVER |= {"residual_threshold": 0.1}

STRANGERS: list[object] = [None, True, 1, "1", ["1"], {}]
WRONG_TYPE = r"expected (text|a number|a whole|a list in|an object in|true)"

# Between them they have every key.
SAMPLES: list[dict[str, Any]] = [
    {"$schema": "s.json", "description": "d", "name": "n", "family": "f", "aspects": {"a": "b"}, "units": {"t": "s"}},
    {"parameters": {"r": {"range": [1, 4], "step": 1, "ordered": True, "init": "pareto", "virtual": True}}},
    {"parameters": {"i": {"interval": [1, 2], "scale": "log"}, "v": {"values": [1], "when": "true"}, "l": [1]}},
    {"derived": {"d": "1"}, "fixed": {"f": 1}, "constraints": ["true"], "check": ["true"], "deterministic": False},
    {"objective": {"minimize": "a", "maximize": "b"}, "extends": "base.json", "table": "a.csv"},
    {"objective": [{"minimise": "a"}, {"maximise": "b"}], "repetitions": 1, "warmup": 0, "reduce": False},
    {"cutoff": {"factor": 2, "slack": 0}, "confirm": {"finalists": 1, "rounds": 6}},
    {
        "baseline": {"x": 1},
        "output": {"relative": 0, "absolute": 0, "file": "f", "ignore": ["i"], "ignore_files": ["g"]},
        "stages": [{"shell": "true", "keep": ["k"]}, {"shell": "true", "launcher": {"shell": ["env"], "folder": "f"}}],
    },
    {"variants": {"n": [1, 2]}, "variant": {"n": 1}},
    {"fixed": {"n": 4}, "proxy": {"n": [1]}},
    {"stages": [STAGE]},
    {"stages": [{"run": ["true"], "launcher": {"exec": ["env"]}, "metrics": METRICS}]},
    {"exastencils": {"generator": ["true"], **FILES, **SOLVER, "generate": {}, "make": {}, "run": {"timeout": 1}}},
]

# The program goes on to try these, which a machine may not allow.
METERS = {
    "p": {"perf": "task-clock", "events_per_run": 1},
    "e": {"energy": "rapl", "domain": "dram"},
    "q": {"power": METER},
    "s": {"power": {"stream": ["true"], "prints": "joules"}},
}
SAMPLES += [{"stages": [{"run": ["true"], "metrics": {name: metric}}]} for name, metric in METERS.items()]


def without_comments(text: str) -> Any:
    token = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
    return json.loads(token.sub(lambda match: match[1] or "", text))


def places(node: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    yield path, node
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield from places(child, (*path, key))


def replaced(document: Any, path: tuple[Any, ...], value: Any) -> Any:
    if not path:
        return value
    changed = copy.copy(document)
    changed[path[0]] = replaced(document[path[0]], path[1:], value)
    return changed


def mutants(sample: dict[str, Any]) -> Iterator[tuple[bool, Any]]:
    """Each has one change: an unknown key, or another type in one place. The flag marks a list or object."""
    for path, old in places(sample):
        if isinstance(old, dict):
            yield False, replaced(sample, path, old | {"unheard_of": 1})
        for new in STRANGERS if path else ():
            if type(new) is not type(old):
                yield isinstance(new, list | dict), replaced(sample, path, new)


def schema_keys() -> set[str]:
    return {key for path, node in places(SCHEMA) if path[-1:] == ("properties",) for key in node}


@unittest.skipUnless(importlib.util.find_spec("jsonschema"), "it needs ./dev setup python3-jsonschema")
class Schema(UserCase):
    def setUp(self) -> None:
        super().setUp()
        validator = importlib.import_module("jsonschema").Draft7Validator
        validator.check_schema(SCHEMA)
        self.validator = validator(SCHEMA)
        (self.folder / "a.knowledge").touch()
        (self.folder / "a.csv").write_text("x,a,b\n1,1,1\n")
        (self.folder / "base.json").write_text("{}")

    def complaint(self, problem: Any) -> str:
        """The reader's, which names a line of the file."""
        (self.folder / "p.json").write_text(json.dumps(problem))
        errors = self.attempt("lamarck", "check", "p.json").stderr
        is_of_machine = re.search(r"RAPL|powercap|meter '|meter's command|perf_event", errors)
        return errors if errors.startswith("lamarck: p.json:1") and not is_of_machine else ""

    def test_it_has_the_keys_and_choices_of_the_readers_sources(self) -> None:
        sources = "".join(file.read_text() for file in (ROOT / "problems/file").glob("*.cpp") if file.stem != "t1")

        def words(call: str) -> set[str]:
            return set(re.findall(r'"(.*?)"', "".join(re.findall(rf"{call}\(\{{(.*?)\}}\)", sources, re.DOTALL))))

        self.assertEqual(schema_keys(), words("allow_only"))
        choices = {word for path, node in places(SCHEMA) if path[-1:] == ("enum",) for word in node}
        self.assertLessEqual(words("choice"), choices)
        self.assertLessEqual(schema_keys(), {path[-1] for path, _ in places(SAMPLES) if path})

    def test_it_agrees_with_the_reader_on_every_small_change(self) -> None:
        for sample in SAMPLES:
            whole = {"parameters": {"x": [1]}} | sample
            self.assertEqual(self.complaint(whole), "")
            self.validator.validate(whole)
            for is_collection, mutant in mutants(sample):
                problem = {"parameters": {"x": [1]}} | mutant
                complaint = self.complaint(problem)
                with self.subTest(json.dumps(mutant), complaint=complaint):
                    if not complaint:
                        self.validator.validate(problem)
                    elif "unknown key" in complaint or (is_collection and re.search(WRONG_TYPE, complaint)):
                        self.assertFalse(self.validator.is_valid(problem))

    def test_what_we_ship_and_write_is_valid(self) -> None:
        self.succeed("lamarck", "init", "starter.json")
        (self.folder / "a.settings").write_text("l3file = 'a.exa3'")
        (self.folder / "a.exa3").write_text("generate solver for u in equation")
        self.succeed(
            "lamarck", "init", "exastencils", "a.settings", ROOT / "examples/poisson/poisson.knowledge", "a.knowledge"
        )
        self.succeed(
            "lamarck", "flags", ROOT / "examples/kernels/dense.c", "--dry-run", "--write-problem", "flags.json"
        )
        written = [self.folder / name for name in ("starter.json", "problem.json", "flags.json")]
        shipped = [*ROOT.glob("examples/**/*.json"), *ROOT.glob("presets/*.json")]
        self.assertGreaterEqual(len(shipped), 10)
        texts = {str(file): file.read_text() for file in shipped + written}
        texts["problem-file.md"] = fenced(ROOT / "docs/problem-file.md", "jsonc")[0]
        for name, text in texts.items():
            with self.subTest(name):
                self.validator.validate(without_comments(text))
