"""What the tests in a browser share."""

import contextlib
import select
import socket
import socketserver
import threading
import time

from fixtures import InScratch, Server
from webdriver import Browser

# Pairs of texts in one chart that cover each other, and texts that leave their chart.
CLASHES = """
const found = [];
for (const chart of document.querySelectorAll("svg.chart")) {
  const frame = chart.getBoundingClientRect();
  const boxes = [...chart.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  boxes.forEach(([text, a], index) => {
    if (a.left < frame.left - 4 || a.right > frame.right + 4) found.push(text);
    for (const [other, b] of boxes.slice(0, index)) {
      const covers = a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
      if (covers) found.push([text, other]);
    }
  });
}
return found;
"""


class InBrowser(InScratch):
    KIND: type[Browser] = Browser
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.KIND()
        cls.addClassCleanup(cls.browser.close)

    def tunnel(self, server: Server, delay: float) -> int:
        """Forwards another port, as `ssh -L` does, and holds each piece back for `delay` seconds."""

        class Relay(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", server.port)) as far:
                    while data := (source := select.select([self.request, far], [], [])[0][0]).recv(65536):
                        time.sleep(delay)
                        (self.request if source is far else far).sendall(data)

        relay = self.enterContext(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay))
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        self.addCleanup(relay.shutdown)
        return relay.server_address[1]

    def sign_in(self, server: Server, delay: float = 0, place: str = "") -> None:
        self.browser.open(f"http://127.0.0.1:{self.tunnel(server, delay)}/{place}")
        self.addCleanup(self.browser.open, "about:blank")
        self.browser.fill("[name=token]", "not the token")
        self.browser.click("#sign-in button")
        self.browser.await_text("#complaint", "not the server's token")
        self.browser.fill("[name=token]", server.token)
        self.browser.click("#sign-in button")
        self.browser.find("#controls:not([hidden])")
        self.assertEqual([one for one in self.browser.complaints() if "401" not in one], [])
