"""A real Chromium, as a desktop and as a phone. It is the one on PATH, or the one that CHROMIUM names."""

import contextlib
import os
import re
import shutil
from dataclasses import dataclass
from typing import Any

import pytest

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True},
}
PATIENCE = 180_000  # milliseconds; a busy machine is slow to draw charts
_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
_NAMES = ("chromium", "chromium-browser", "google-chrome")


@dataclass
class Visitor:
    """Someone with a page open, who uses a mouse or a finger."""

    page: Any
    is_phone: bool

    def press(self, locator):
        if self.is_phone:
            locator.tap()
        else:
            locator.click()

    def press_at(self, locator):
        """On the middle of something drawn, whatever lies over it."""
        locator.evaluate("node => node.scrollIntoView({block: 'center'})")
        box = locator.bounding_box()
        press = self.page.touchscreen.tap if self.is_phone else self.page.mouse.click
        press(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def fits_the_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]


@contextlib.contextmanager
def visit(screen):
    """An error in a page's script fails the test, and no request leaves the machine."""
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need `pip install playwright`")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if not program:
        pytest.skip("the browser tests need Chromium on PATH, or its path in CHROMIUM")
    playwright.expect.set_options(timeout=PATIENCE / 3)
    errors = []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=_FLAGS)
        context = browser.new_context(**SCREENS[screen])
        context.set_default_timeout(PATIENCE)
        context.route(re.compile("^https?:"), lambda route: route.fulfill(body="A stand-in for the publisher."))
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield Visitor(page, is_phone=screen == "phone")
        browser.close()
    assert not errors


def expect(locator):
    """Playwright's assertions, which wait until they hold."""
    from playwright.sync_api import expect

    return expect(locator)
