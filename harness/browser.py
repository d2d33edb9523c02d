"""Real Chromium, for the browser tests and for the pictures in the docs."""

import os
import shutil
from contextlib import AsyncExitStack, asynccontextmanager

from playwright.async_api import async_playwright

PHONE, DESKTOP = (390, 844), (1100, 860)
_NAMES = ("chromium", "chromium-browser", "google-chrome")
_STAY_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def find_chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)


@asynccontextmanager
async def open_window(scale=1):
    """Launch Chromium, and give a context to open pages in. That takes seconds, so tests share one."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_STAY_OFFLINE)
        yield await browser.new_context(device_scale_factor=scale)
        await browser.close()


@asynccontextmanager
async def open_page(url, size=PHONE, scale=1, window=None):
    """Open a page in the window given, or else in a Chromium of its own at this scale."""
    async with AsyncExitStack() as stack:
        window = window or await stack.enter_async_context(open_window(scale))
        page = await stack.enter_async_context(await window.new_page())
        await page.set_viewport_size({"width": size[0], "height": size[1]})
        await page.goto(url)
        yield page
