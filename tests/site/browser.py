"""Headless Chromium for the site's tests. A console error or an outside request fails a test."""

import functools
import http.server
import json
import os
import shutil
import threading
import unittest
from pathlib import Path

from playwright.sync_api import Browser, ConsoleMessage, Page, Request, sync_playwright

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
SCREENSHOTS = os.environ.get("SCREENSHOTS")

# Building the search's index would be most of the time that a page takes to load.
EMPTY_INDEX = {
    "config": {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}},
    "docs": [],
}

# Routing requests would refuse these too, but it turns the cache off and doubles the time.
NO_OUTSIDE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class SiteHandler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path.endswith("/search_index.json"):
            self.send_response(http.HTTPStatus.OK)
            self.end_headers()
            self.wfile.write(json.dumps(EMPTY_INDEX).encode())
        else:
            super().do_GET()

    def log_message(self, *_: object, **__: object) -> None:
        pass


class BrowserTest(unittest.TestCase):
    """Serves the repository's folder to this machine alone, and opens pages from it."""

    browser: Browser
    origin: str

    @classmethod
    def setUpClass(cls) -> None:
        handler = functools.partial(SiteHandler, directory=".")
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cls.addClassCleanup(server.server_close)
        cls.addClassCleanup(server.shutdown)
        cls.origin = f"http://127.0.0.1:{server.server_port}/"
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell"), args=[NO_OUTSIDE]
        )
        cls.addClassCleanup(cls.browser.close)

    def new_page(self, has_search: bool = False, **options: object) -> Page:
        page = self.browser.new_page(**{"viewport": DESKTOP, "reduced_motion": "reduce", **options})
        page.set_default_timeout(120_000)  # The machine may be busy.
        problems: list[str] = []

        def note_outside(request: Request) -> None:
            if not request.url.removeprefix("blob:").startswith(self.origin):
                problems.append(f"{page.url} asks for {request.url}")

        def note_error(message: ConsoleMessage) -> None:
            if message.type == "error":
                problems.append(f"{page.url}: {message.text}")

        if has_search:
            index = "site/search/search_index.json"
            page.route(self.origin + index, lambda route: route.fulfill(path=index))
        page.on("request", note_outside)
        page.on("pageerror", lambda error: problems.append(f"{page.url}: {error}"))
        page.on("console", note_error)
        self.addCleanup(lambda: self.assertEqual(problems, []))
        self.addCleanup(page.context.close)
        return page

    def expect_no_overflow(self, page: Page) -> None:
        """A replay redraws itself a frame after its width has changed."""
        too_wide = page.evaluate("""async () => {
            for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
            return [document.documentElement, ...document.querySelectorAll(
                    ".md-content, .warpsim-replay, .question, .wp-panel")]
                .filter((box) => box.scrollWidth > box.clientWidth + 1)
                .map((box) => `${box.tagName} ${box.className} is ${box.scrollWidth} wide`);
        }""")
        self.assertEqual(too_wide, [], f"{page.url} at {page.viewport_size}")

    def photograph(self, page: Page, name: str) -> None:
        if SCREENSHOTS:
            page.screenshot(path=Path(SCREENSHOTS) / f"{name}.png", full_page=True)
