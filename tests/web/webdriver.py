"""Headless Chromium and Firefox, through as much of the W3C WebDriver protocol as the tests need."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from fixtures import eventually

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
    "--window-size=1000,900",
]


class Browser:
    DRIVER = "chromedriver"
    LISTENING = r"successfully on port (\d+)\."

    def wishes(self) -> dict[str, object]:
        flags = [*FLAGS, f"--user-data-dir={self.folder.name}/profile", *(["--no-sandbox"] * (os.geteuid() == 0))]
        options = {"binary": shutil.which("chromium"), "args": flags}
        return {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}

    def __init__(self) -> None:
        driver = shutil.which(self.DRIVER)
        assert driver, f"install {self.DRIVER} and its browser"
        self.folder = tempfile.TemporaryDirectory(prefix="lamarck-browser-", ignore_cleanup_errors=True)
        self.downloads = Path(self.folder.name, "downloads")
        self.downloads.mkdir()
        log = Path(self.folder.name, "driver.log")
        with log.open("w") as output:
            self.driver = subprocess.Popen([driver, "--port=0"], stdout=output, stderr=subprocess.STDOUT)
        self.session = ""
        try:
            self.port = int(eventually(lambda: re.search(self.LISTENING, log.read_text()))[1])
            self.session = "/" + self.call("", {"capabilities": {"alwaysMatch": self.wishes()}})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def close(self) -> None:
        try:
            self.call("", method="DELETE")
        finally:
            self.driver.terminate()
            self.driver.wait()
            self.folder.cleanup()

    def call(self, path: str, body: object = None, method: str = "POST") -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)
        try:
            text = None if body is None else json.dumps(body)
            connection.request(method, f"/session{self.session}{path}", text, {"Content-Type": "application/json"})
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def open(self, url: str) -> None:
        self.complaints()
        self.call("/url", {"url": url})

    def run(self, script: str, *arguments: object) -> Any:
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector: str) -> list[str]:
        return list(self.run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector))

    def await_text(self, selector: str, words: str) -> None:
        eventually(lambda: any(words in text for text in self.texts(selector)))

    def find(self, selector: str) -> Any:
        return eventually(lambda: self.run("return document.querySelector(arguments[0])", selector))

    def act(self, selector: str, action: str, body: object) -> None:
        (element,) = self.find(selector).values()
        self.call(f"/element/{element}/{action}", body)

    def click(self, selector: str) -> None:
        self.act(selector, "click", {})

    def fill(self, selector: str, text: str) -> None:
        self.act(selector, "clear", {})
        self.act(selector, "value", {"text": text})

    def hover(self, selector: str) -> None:
        element = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        moves = [{"type": "pause", "duration": 100}, {"type": "pointerMove", "origin": element, "x": 0, "y": 0}]
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": moves}]})

    def complaints(self) -> list[str]:
        """What the console has shown since the last call: errors of scripts, and what the policy blocked."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def allow_downloads(self) -> None:
        """Otherwise it would ask before it keeps a script."""
        parameters = {"behavior": "allow", "downloadPath": str(self.downloads)}
        self.call("/goog/cdp/execute", {"cmd": "Browser.setDownloadBehavior", "params": parameters})

    def download(self, selector: str, name: str, folder: Path) -> Path:
        """Clicks, and moves the file that this saves."""
        self.allow_downloads()
        self.click(selector)
        file = self.downloads / name
        eventually(lambda: list(self.downloads.iterdir()) == [file] and file.stat().st_size > 0)
        folder.mkdir(exist_ok=True)
        return Path(shutil.move(file, folder / name))

    def pdf(self) -> bytes:
        return base64.b64decode(self.call("/print", {"page": {"width": 21.0, "height": 29.7}}))


class Firefox(Browser):
    DRIVER = "geckodriver"
    LISTENING = r"Listening on 127.0.0.1:(\d+)"

    def wishes(self) -> dict[str, object]:
        preferences = {"browser.download.folderList": 2, "browser.download.dir": str(self.downloads)}
        # Its own requests for updates and lists find no host.
        preferences |= {"network.dns.disabled": True, "browser.download.alwaysOpenPanel": False}
        return {"moz:firefoxOptions": {"args": ["-headless"], "prefs": preferences}}

    def allow_downloads(self) -> None:
        """Its preferences do."""

    def complaints(self) -> list[str]:
        """Its driver has no access to the console."""
        return []
