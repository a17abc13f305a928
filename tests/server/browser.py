"""Drives the console in Chromium, and records page errors and other forbidden behaviour."""

import contextlib
import shutil
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright
from support import skip

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
PATIENCE_MS = 60_000
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`violation of ${event.effectiveDirective}`))"""


@contextlib.contextmanager
def chromium():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


def store(server, *messages, user="ana", **common):
    """Stores messages, given as texts or dicts, and waits for fact extraction."""
    records = [{"text": it} if isinstance(it, str) else it for it in messages]
    records = [{"user": user, **common, **it} for it in records]
    return server.call("add_messages", {"messages": records, "wait": True})["ids"]


class Tab:
    def __init__(self, browser, server, **options):
        self.server = server
        self.context = browser.new_context(locale="en-GB", timezone_id="UTC", **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(REPORT_VIOLATIONS)
        self.page = self.context.new_page()
        self.main = self.page.get_by_role("main")
        self.dialog = self.page.get_by_role("dialog")
        self.faults, self.urls = [], []
        # Chromium logs each failed request as an error, so a test names those that it causes.
        self.expected_failures = []
        self.page.on("console", self.note)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda it: (self.faults.append("a script ran"), it.dismiss()))
        self.context.on("request", lambda request: self.urls.append(request.url))

    def note(self, message):
        is_expected = message.text.startswith("Failed to load resource") and any(
            failure in message.text for failure in self.expected_failures
        )
        if message.type in ("error", "warning") and not is_expected:
            self.faults.append(message.text)

    def open(self, view="", **params):
        self.page.goto("about:blank")
        self.page.goto(f"{self.server.url}/#/{view}?{urlencode(params)}")
        self.wait()

    def wait(self):
        expect(self.main).to_have_attribute("aria-busy", "false")

    def expect_title(self, title):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)

    def visit(self, label):
        """Follows a link of the sidebar."""
        self.page.get_by_role("banner").get_by_role("link", name=label, exact=True).click()
        self.expect_title(label)

    def press(self, label, within=None):
        (within or self.main).get_by_role("button", name=label, exact=True).click()

    def confirm(self, label, report):
        self.press(label, self.dialog)
        expect(self.dialog).to_have_count(0)
        expect(self.page.locator("#toasts")).to_contain_text(report)
        self.wait()

    def card(self, text):
        """Finds the message, fact or profile entry with this text."""
        words = self.page.locator(".said", has_text=text)
        return self.main.get_by_role("article").filter(has=words)

    def close(self):
        self.context.close()
        own = (f"{self.server.url}/", f"blob:{self.server.url}/")
        assert [url for url in self.urls if not url.startswith(own)] == []
        assert self.faults == []
