"""`lamarck serve`, as scripts use it."""

import gzip
import json
import signal
import socket
import stat
import subprocess
from pathlib import Path

from fixtures import GATED, LAMARCK, InScratch, Server, eventually, shell_problem


def raw_response(server: Server, request: bytes) -> bytes:
    with socket.create_connection(("127.0.0.1", server.port), timeout=90) as connection:
        connection.sendall(request)
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as answer:
            return answer.read()


def raw_status(server: Server, request: bytes) -> int:
    return int(raw_response(server, request).split()[1])


class Access(InScratch):
    def test_every_route_needs_the_token(self) -> None:
        server = self.serve_problems()
        routes = ["/", "/api/v1", "/api/v1/searches", "/api/v1/report", "/api/v1/queue", "/api/v1/queue/1/stop", "/x"]
        wrong = ["", "Bearer", "Bearer " + server.token[:-1], "Bearer " + "0" * len(server.token), server.token]
        for route in routes:
            for method in ["GET", "POST"]:
                for value in wrong:
                    reply = server.send(method, route, {"problem": "quick.json"}, Authorization=value)
                    self.assertEqual(reply.status, 401, (method, route, value))
                    self.assertNotIn(str(self.folder).encode(), reply.body)
        self.assertEqual(server.send("GET", "/api/v1?token=" + server.token, Authorization="").status, 401)
        self.assertEqual(server.get("/queue"), {"entries": []})

    def test_the_token_is_private_and_new_at_each_start(self) -> None:
        server = self.serve_problems()
        server.await_state(server.queue(problem="quick.json", budget=2), "done")
        self.assertEqual(stat.S_IMODE(server.token_file.stat().st_mode), 0o600)
        self.assertEqual(server.end(), 143)
        self.assertNotIn(server.token, server.announcement)
        holders = [f for f in self.folder.rglob("*") if f.is_file() and server.token.encode() in f.read_bytes()]
        self.assertEqual(holders, [server.token_file])
        self.assertNotEqual(self.serve_problems().token, server.token)

    def test_a_token_file_of_the_users(self) -> None:
        file = self.write("token", "\ufeffmy-own-token-0123456789\r\n")
        for mode in [0o640, 0o604, 0o620]:
            file.chmod(mode)
            self.assertIn("chmod 600", self.lamarck("serve", "--port", 0, "--token-file", file, status=2).stderr)
        file.chmod(0o600)
        server = self.serve("--token-file", "token")
        self.assertEqual((server.token, server.get("")["api"]), ("my-own-token-0123456789", 1))
        server.end()
        for content in ["", "short", "two words that are long enough", "x" * 5000]:
            file.write_text(content)
            self.assertIn("one word", self.lamarck("serve", "--port", 0, "--token-file", file, status=2).stderr)

    def test_files_of_the_users_in_the_state_folder_are_kept(self) -> None:
        log = self.write("state/1.log", "mine")
        log.parent.chmod(0o700)
        for content in ["my-own-token-0123456789\n", "ab" * 24 + "\n"]:
            token = self.write("state/token", content)
            self.assertIn("--token-file", self.lamarck("serve", "--port", 0, "--state-dir", "state", status=2).stderr)
            self.assertEqual(token.read_text(), content)
        token.unlink()
        self.write("problems/p.json", shell_problem("true"))
        self.serve("--state-dir", "state").end()
        server = self.serve("--state-dir", "state", "--problems", "problems")
        server.await_state(server.queue(problem="p.json", budget=2), "done")
        self.assertEqual(log.read_text(), "mine")
        self.assertIn("Best", (log.parent / "2.log").read_text())

    def test_it_listens_on_loopback_only(self) -> None:
        port = f":{self.serve().port:04X}"
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
        self.assertEqual([r[1] for r in rows if r[1].endswith(port) and r[3] == "0A"], ["0100007F" + port])

    def test_host_and_origin(self) -> None:
        server = self.serve()
        for host in ["localhost:9999", "127.0.0.1:1", "[::1]:80", "LOCALHOST"]:
            self.assertEqual(server.send("GET", "/api/v1", Host=host, Origin="http://" + host).status, 200, host)
        for host in ["a.invalid", "localhost.a.invalid:80", "127.0.0.1.a.invalid", "localhost:80@a.invalid", "1"]:
            self.assertEqual(server.send("GET", "/api/v1", Host=host).status, 403, host)
        for origin in ["null", "http://a.invalid", f"http://127.0.0.1:{server.port + 1}", "https://localhost"]:
            self.assertEqual(server.send("POST", "/api/v1/queue/1/stop", Origin=origin).status, 403, origin)
        self.assertEqual(raw_status(server, b"GET / HTTP/1.0\r\n\r\n"), 403)
        self.assertIn("frame-ancestors 'none'", server.send("GET", "/").headers["Content-Security-Policy"])

    def test_sizes_are_bounded(self) -> None:
        server = self.serve_problems()
        self.assertEqual(server.send("POST", "/api/v1/queue", b" " * 2_000_000).status, 413)
        self.assertEqual(
            server.send("POST", "/api/v1/queue", gzip.compress(b"{}"), Content_Encoding="gzip").status, 415
        )
        self.assertEqual(server.send("POST", "/api/v1/queue", b"0\r\n\r\n", Transfer_Encoding="chunked").status, 411)
        self.assertEqual(server.send("POST", "/api/v1/queue", b"", Content_Length="-1").status, 400)
        self.assertEqual(server.send("POST", "/api/v1/queue", b"[" * 8000).status, 400)
        self.assertEqual(server.send("GET", "/" + "a" * 5000).status, 414)
        self.assertEqual(server.send("GET", "/api/v1", Range="bytes=" + "0-," * 2500 + "0-").json()["api"], 1)
        self.assertEqual(raw_status(server, b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 100_000), 400)
        self.assertEqual(raw_status(server, b"G" * 500_000), 400)
        self.assertEqual(server.get("/queue"), {"entries": []})

    def test_a_head_that_is_malformed_or_unfinished_is_refused(self) -> None:
        server = self.serve()
        lengths = b"POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"
        for head in b"\r\n\r\n", b"GET /\r\n\r\n", b"GET / HTTP/1.1\r\nHost\r\n\r\n", b"GET / HTTP/1.1\r\n", lengths:
            self.assertEqual(raw_status(server, head), 400, head)

    def test_the_response_to_head_is_that_to_get_without_its_body(self) -> None:
        server = self.serve()
        get, head = (raw_response(server, f"{method} /x HTTP/1.1\r\n\r\n".encode()) for method in ("GET", "HEAD"))
        self.assertTrue(head.endswith(b"\r\n\r\n") and get.startswith(head))
        self.assertIn(f"Content-Length: {len(get) - len(head)}\r\n".encode(), head)
        self.assertIn(b"Connection: close\r\n", head)

    def test_slow_clients_are_dropped_and_hold_up_nobody(self) -> None:
        server = self.serve()
        slow = [self.enterContext(socket.create_connection(("127.0.0.1", server.port))) for _ in range(50)]
        slow[0].sendall(b"GET / HTTP/1.1\r\nA: ")
        self.assertEqual(server.get("")["api"], 1)

        def trickle() -> bytes | None:
            try:
                slow[0].send(b"a")
                return slow[0].recv(12, socket.MSG_DONTWAIT)
            except BlockingIOError:
                return None

        self.assertEqual(eventually(trickle), b"HTTP/1.1 400")
        slow[-1].settimeout(90)
        self.assertEqual(slow[-1].recv(1), b"")

    def test_only_files_within_the_folder_start(self) -> None:
        outside = self.write("problems-other/p.json", shell_problem("true"))
        inside = self.write("problems/deep/p.json", shell_problem("true"))
        self.write("problems/notes.json", {"a": 1})
        (self.folder / "problems/out.json").symlink_to(outside)
        (self.folder / "problems/door").symlink_to(outside.parent)
        (self.folder / "problems/in.json").symlink_to(inside)
        server = self.serve("--problems", "problems")
        self.assertEqual(server.get("/problem-files")["files"], ["deep/p.json", "in.json"])
        for name in [str(outside), str(inside), "../problems-other/p.json", "deep/../../problems-other/p.json"]:
            self.assertEqual(server.send("POST", "/api/v1/queue", {"problem": name}).status, 403, name)
        for name in ["out.json", "door/p.json", "deep", "", "missing.json", "--help"]:
            self.assertEqual(server.send("POST", "/api/v1/queue", {"problem": name}).status, 403, name)
        server.await_state(server.queue(problem="in.json", budget=2), "done")
        self.lamarck("tune", outside, "--budget", 2)
        self.assertEqual(server.send("POST", "/api/v1/queue", {"resume": 2, "budget": 4}).status, 403)
        self.assertEqual(server.send("GET", f"/api/v1/best?problem={outside}").status, 404)

    def test_a_file_that_becomes_a_link_while_it_waits_does_not_start(self) -> None:
        server = self.serve_problems()
        server.queue(problem="gated.json", budget=2)
        entry = server.queue(problem="quick.json", budget=2)
        (self.folder / "problems/quick.json").unlink()
        (self.folder / "problems/quick.json").symlink_to(self.write("outside.json", shell_problem("true")))
        self.write("problems/gate", "")
        self.assertIn("no file within", server.await_state(entry, "failed")["error"])

    def test_without_a_folder_nothing_starts(self) -> None:
        self.write("p.json", shell_problem("true"))
        self.assertEqual(self.serve().send("POST", "/api/v1/queue", {"problem": "p.json"}).status, 403)

    def test_what_keeps_it_from_starting(self) -> None:
        server = self.serve()
        self.assertIn("already serves", self.lamarck("serve", "--port", 0, status=1).stderr)
        self.assertIn("is taken", self.lamarck("serve", "--db", "b.db", "--port", server.port, status=1).stderr)
        self.assertEqual(server.get("")["api"], 1)
        self.assertIn("no such folder", self.lamarck("serve", "--problems", "none", status=2).stderr)
        self.lamarck("serve", "--db", self.write("text.db", "no database, " * 100), status=2)
        self.assertFalse((self.folder / "text.db-serve").exists())
        queue = self.write("c.db-serve/queue.json", '{"version": 1, "entries": [')
        queue.parent.chmod(0o777)
        self.assertIn("chmod 700", self.lamarck("serve", "--db", "c.db", status=2).stderr)
        queue.parent.chmod(0o700)
        self.assertIn("Move the file away", self.lamarck("serve", "--db", "c.db", status=2).stderr)
        self.assertEqual(queue.read_text(), '{"version": 1, "entries": [')


class Searches(InScratch):
    def test_an_order_runs_and_its_results_are_served(self) -> None:
        server = self.serve_problems()
        self.assertEqual(server.get("/searches"), {"searches": []})
        self.assertEqual(server.send("GET", "/api/v1/report").status, 404)
        settings = {"budget": 12, "seed": 5, "strategy": "classic", "populations": 2, "topology": "ring", "jobs": 2}
        entry = server.queue(problem="quick.json", time="1h", **settings)
        self.assertEqual(server.await_state(entry, "done")["search"], 1)
        search = server.get("/searches/1")
        self.assertEqual((search["trials"], search["state"], search["plan"]["time"]), (12, "budget", 3600))
        self.assertEqual({key: search["plan"][key] for key in settings}, settings)
        self.assertEqual(server.get("/best?problem=quick"), json.loads(self.lamarck("best", "--json").stdout))
        for route in ["best", "report"]:
            for query, status in [("revision=1", 200), ("revision=2", 404), ("platform=none+such", 404)]:
                self.assertEqual(server.send("GET", f"/api/v1/{route}?{query}").status, status, query)
        report = server.send("GET", "/api/v1/report", Accept_Encoding="br, gzip")
        self.assertEqual(gzip.decompress(report.body).decode(), self.lamarck("report", "--output", "-").stdout)
        self.assertIn("budget is spent", server.get(f"/queue/{entry}/log")["log"])
        server.await_state(server.queue(resume=1, budget=15), "done")
        self.assertEqual([one["trials"] for one in server.get("/searches")["searches"]], [15])

    def test_an_order_takes_a_deadline_and_fixed_values(self) -> None:
        self.write("problems/fixed.json", {"x": 3})
        server = self.serve_problems()
        entry = server.queue(problem="quick.json", budget=4, fix="fixed.json", until="2099-01-01T07:00:00Z")
        server.await_state(entry, "done")
        self.assertEqual(server.get("/best")["config"]["x"], 3)
        status = json.loads(self.lamarck("status", "--json").stdout)
        self.assertEqual(status["campaigns"][0]["until"], "2099-01-01T07:00:00Z")
        self.assertEqual(server.send("POST", "/api/v1/queue", {"problem": "quick.json", "fix": "../f"}).status, 403)

    def test_bad_requests_name_their_fault(self) -> None:
        self.write("problems/broken.json", {"parameters": {"x": []}})
        server = self.serve_problems()
        for body, words in [
            (b"", "the request"),
            ([], "object"),
            ({}, "problem"),
            ({"problem": "quick.json", "budgte": 3}, "did you mean 'budget'"),
            ({"problem": "quick.json", "budget": 0}, "budget"),
            ({"problem": "quick.json", "time": "soon"}, "duration"),
            ({"problem": "quick.json", "until": "dawn"}, "07:00"),
            ({"problem": "quick.json", "until": "2001-01-01 07:00"}, "is past"),
            ({"problem": "quick.json", "fix": "broken.json"}, "broken.json"),
            ({"problem": "quick.json", "strategy": "--help"}, "guided"),
            ({"problem": "broken.json"}, "broken.json:1"),
        ]:
            reply = server.send("POST", "/api/v1/queue", body)
            self.assertEqual(reply.status, 400, body)
            self.assertIn(words, reply.json()["error"])
        for path in ["/api/v2", "/api/v1/queue/7", "/api/v1/queue/x", "/api/v1/queue//log", "/api/v1/searches/1"]:
            self.assertEqual(server.send("GET", path).status, 404, path)
        self.assertEqual(server.send("DELETE", "/api/v1/queue").headers["Allow"], "GET, POST")
        self.assertEqual(server.get("/queue"), {"entries": []})

    def test_order_stopping_and_failing(self) -> None:
        self.write("problems/failing.json", shell_problem("exit 3"))
        server = self.serve_problems()
        running = server.queue(problem="gated.json", budget=5)
        server.await_trial(1)
        last = server.queue(problem="quick.json", budget=2)
        dropped = server.queue(problem="quick.json", budget=3)
        first = server.queue(problem="failing.json", budget=2, first=True)
        self.assertEqual(server.send("POST", f"/api/v1/queue/{dropped}/stop").json()["state"], "stopped")
        self.assertEqual(server.send("POST", f"/api/v1/queue/{running}/stop").status, 202)
        server.await_state(last, "done")
        entries = [(one["entry"], one["state"], one["search"]) for one in server.get("/queue")["entries"]]
        self.assertEqual(
            entries, [(running, "stopped", 1), (first, "failed", 2), (last, "done", 3), (dropped, "stopped", None)]
        )
        self.assertIn("2 run_failed", server.get(f"/queue/{first}")["error"])
        self.assertEqual(server.get("/searches/1")["state"], "interrupted")
        self.assertEqual(server.send("POST", f"/api/v1/queue/{last}/stop").json()["state"], "done")

    def check_restart(self, how: signal.Signals) -> None:
        server = self.serve_problems()
        server.queue(problem="gated.json", budget=6)
        waiting = server.queue(problem="quick.json", budget=3)
        server.await_trial(1)
        server.end(how)
        eventually(lambda: json.loads(self.lamarck("status", "--json").stdout)["searches"][0]["state"] != "running")
        self.write("problems/gate", "")
        server = self.serve_problems()
        server.await_state(waiting, "done")
        searches = [(one["problem"], one["trials"], one["state"]) for one in server.get("/searches")["searches"]]
        self.assertEqual(searches, [("gated", 6, "budget"), ("quick", 3, "budget")])
        self.assertEqual(server.queue(problem="quick.json", budget=1), 3)

    def test_the_queue_survives_a_restart(self) -> None:
        self.check_restart(signal.SIGTERM)

    def test_the_queue_of_release_0_1_0_opens_whole(self) -> None:
        self.write("problems/fixed.json", "{}")
        whole = {"problem": "quick.json", "fix": "fixed.json", "budget": 2, "time": 600.0, "jobs": 1, "seed": 1}
        whole |= {"until": "2099-03-30T07:00:00Z", "populations": 2, "strategy": "classic", "topology": "ring"}
        stored = [
            ("done", {"problem": "quick.json"}, None),
            ("failed", {"problem": "gone.json"}, "it is gone"),
            ("stopped", {"resume": 7, "budget": 50}, None),
            ("stopping", {"problem": "quick.json"}, None),
            ("running", {"problem": "quick.json", "budget": 1}, None),
            ("waiting", whole, None),
        ]
        entries = [
            {"entry": number, "state": state, "order": order, "search": None, "error": error, "launched_after": None}
            for number, (state, order, error) in enumerate(stored, 1)
        ]
        self.write("state/queue.json", json.dumps({"version": 1, "entries": entries})).parent.chmod(0o700)
        self.write("problems/quick.json", shell_problem("true"))
        server = self.serve("--state-dir", "state", "--problems", "problems")
        server.await_state(6, "done")
        opened = server.get("/queue")["entries"]
        self.assertEqual([(one["order"], one["error"]) for one in opened], [entry[1:] for entry in stored])
        self.assertEqual([one["state"] for one in opened], ["done", "failed", "stopped", "stopped", "done", "done"])

    def test_the_queue_survives_a_kill(self) -> None:
        self.check_restart(signal.SIGKILL)

    def test_the_queue_waits_for_a_search_from_a_shell_and_can_stop_it(self) -> None:
        server = self.serve_problems()
        command = [LAMARCK, "tune", str(self.write("own.json", GATED))]
        own = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(own.kill)
        server.await_trial(1)
        entry = server.queue(problem="quick.json", budget=2)
        self.assertEqual(server.get("/searches/1")["state"], "running")
        self.assertEqual(server.get(f"/queue/{entry}")["state"], "waiting")
        self.assertEqual(server.send("POST", "/api/v1/searches/1/stop").status, 202)
        own.wait(90)
        self.assertEqual(server.await_state(entry, "done")["search"], 2)
        self.assertEqual(server.get("/searches/1")["state"], "interrupted")

    def test_a_search_that_is_stopped_by_its_number_stops_its_entry(self) -> None:
        server = self.serve_problems()
        entry = server.queue(problem="gated.json")
        server.await_trial(1)
        server.send("POST", "/api/v1/searches/1/stop")
        server.await_state(entry, "stopped")
