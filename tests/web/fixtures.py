"""The real program in a scratch folder, and a client for its server."""

import http.client
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LAMARCK = os.environ.get("LAMARCK", str(Path(__file__).resolve().parents[2] / "build" / "lamarck"))
MARKUP = "</title></pre></script><img src=x onerror=document.title=1><script>document.title=1</script>&amp;\"'"


def eventually(find: Callable[[], Any]) -> Any:
    """Waits for something that must come about, for longer than the busiest machine needs."""
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(0.05)
    return found


def shell_problem(script: str, **more: object) -> dict[str, object]:
    """`script` gets the parameters as $1 and $2, and the problem's folder as $3."""
    stage = {
        "name": "run",
        "run": ["sh", "-c", script + '; echo "t=$(($1 * 10 + $2))"', "sh", "{x}", "{y}", "{problem_dir}"],
        "metrics": {"time": {"regex": r"t=(\S+)"}},
    }
    parameters = {"x": {"range": [1, 9]}, "y": {"range": [1, 9]}}
    return {"parameters": parameters, "baseline": {"x": 9, "y": 9}, "deterministic": True, "stages": [stage], **more}


# The baseline passes, and every other evaluation waits for a file.
GATED = shell_problem('until [ "$1$2" = 99 ] || [ -e "$3/gate" ]; do sleep 0.05; done', cutoff=False)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


class Server:
    def __init__(self, folder: Path, *options: str) -> None:
        self.errors = folder / "server.log"
        with self.errors.open("a") as errors:
            command = [LAMARCK, "serve", "--json", "--port", "0", *options]
            self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True)
        assert self.process.stdout
        with self.process.stdout:
            self.announcement = self.process.stdout.readline()
        assert self.announcement, self.errors.read_text()
        address = json.loads(self.announcement)
        self.port: int = address["port"]
        self.token_file = folder / address["token_file"]
        self.token = self.token_file.read_text(encoding="utf-8-sig").strip()

    def send(self, method: str, path: str, body: object = None, **headers: str) -> Reply:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=90)
        try:
            headers = {"Authorization": f"Bearer {self.token}", **headers}
            text = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, text, {k.replace("_", "-"): v for k, v in headers.items() if v})
            response = connection.getresponse()
            return Reply(response.status, dict(response.getheaders()), response.read())
        finally:
            connection.close()

    def get(self, path: str) -> Any:
        reply = self.send("GET", "/api/v1" + path)
        assert reply.status == 200, reply
        return reply.json()

    def queue(self, **order: object) -> int:
        reply = self.send("POST", "/api/v1/queue", order)
        assert reply.status == 201, reply
        return int(reply.json()["entry"])

    def await_state(self, entry: int, state: str) -> Any:
        return eventually(lambda: found if (found := self.get(f"/queue/{entry}"))["state"] == state else None)

    def await_trial(self, search: int) -> None:
        eventually(lambda: any(s["search"] == search and s["trials"] for s in self.get("/searches")["searches"]))

    def end(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(90)


class InScratch(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="lamarck-web-"))).resolve()

    def write(self, name: str, content: object) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        return file

    def lamarck(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [LAMARCK, *map(str, arguments)]
        ended = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120, check=False)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended

    def serve(self, *options: str) -> Server:
        server = Server(self.folder, *options)
        self.addCleanup(server.end)
        return server

    def serve_problems(self) -> Server:
        """With `quick.json` and `gated.json`."""
        if not (self.folder / "problems/quick.json").exists():
            self.write("problems/quick.json", shell_problem("true"))
            self.write("problems/gated.json", GATED)
        return self.serve("--problems", "problems")
