"""What the Slurm tests share: a cluster for each class, and a folder for each test."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import cluster

LAMARCK = os.environ.get("LAMARCK", str(Path(__file__).resolve().parents[2] / "build" / "lamarck"))
TIMED = {"metrics": {"time": {"regex": r"time (\S+)"}}}


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@unittest.skipUnless(cluster.is_installed(), "Slurm is not installed: ./dev setup slurmctld slurmd")
class ClusterCase(unittest.TestCase):
    slurm: ClassVar[cluster.Cluster]
    gpus: ClassVar[int] = 0

    @classmethod
    def setUpClass(cls) -> None:
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(prefix="lamarck-slurm-"))
        cls.slurm = cls.enterClassContext(cluster.running_cluster(Path(folder), gpus=cls.gpus))

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="lamarck-test-"))).resolve()
        self.environment = self.slurm.environment | {"TEST": str(self.folder)}
        self.addCleanup(self.slurm.start)
        self.addCleanup(self.slurm.cancel_all)

    def script(self, name: str, body: str) -> None:
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{body}\n")
        file.chmod(0o755)

    def problem(self, body: str, values: int, stage: Mapping[str, object] = {}, **keys: object) -> None:
        """Its stage runs the script with x as $1. The test's folder is $TEST there."""
        self.script("work", body)
        stages: list[dict[str, object]] = [{"name": "run", "run": ["{problem_dir}/work", "{x}"], **stage}]
        parameters = {"x": {"range": [1, values]}}
        problem = {"deterministic": True, "cutoff": False, "parameters": parameters, "stages": stages} | keys
        (self.folder / "p.json").write_text(json.dumps(problem))

    def start(self, command: Sequence[str]) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=pipe,
            stderr=pipe,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def start_allocated(self, *arguments: str) -> subprocess.Popen[str]:
        return self.start([*self.slurm.salloc(), LAMARCK, *arguments])

    def finish(self, process: subprocess.Popen[str], status: int = 0) -> str:
        """Both its streams."""
        out, err = process.communicate(timeout=2 * cluster.PATIENCE)
        self.assertEqual(process.returncode, status, out + err)
        return out + err

    def allocated(self, *arguments: str, status: int = 0) -> str:
        return self.finish(self.start_allocated(*arguments), status)

    def lamarck(self, *arguments: str, status: int = 0) -> str:
        return self.finish(self.start([LAMARCK, *arguments]), status)

    def printed(self, *arguments: str) -> str:
        return self.start([LAMARCK, *arguments]).communicate()[0]

    def json_of(self, *arguments: str) -> Any:
        return json.loads(self.printed(*arguments))

    def trials(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.printed("export", "--format", "csv"))))

    def assert_all_ok(self, count: int) -> None:
        trials = self.trials()
        self.assertEqual([trial["status"] for trial in trials], ["ok"] * count)
        self.assertEqual(len({trial["x"] for trial in trials}), count)

    def lines(self, name: str) -> list[list[str]]:
        file = self.folder / name
        return [line.split() for line in file.read_text().splitlines()] if file.exists() else []

    def await_lines(self, name: str, count: int = 1) -> list[list[str]]:
        cluster.wait_until(lambda: len(self.lines(name)) >= count, f"{name} has {count} lines")
        return self.lines(name)

    def await_gone(self, pids: Sequence[str]) -> None:
        cluster.wait_until(lambda: not any(is_running(int(pid)) for pid in pids), f"{pids} have ended")

    def assert_alone(self, log: str) -> None:
        """Lines are `NODE KIND begins|ends`, in order. Nothing else may run on a node while a `run` does."""
        inside: dict[str, list[str]] = {}
        for node, kind, event in self.lines(log):
            running = inside.setdefault(node, [])
            if event == "ends":
                running.remove(kind)
            else:
                self.assertFalse("run" in running or (kind == "run" and running), f"{kind} beside {running} on {node}")
                running.append(kind)
