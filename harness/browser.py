"""Real Chromium, for the browser tests and for the pictures in the docs."""

import os
import shutil
from contextlib import asynccontextmanager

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
async def open_page(url, size=PHONE, scale=1):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_chromium(), args=_STAY_OFFLINE)
        page = await browser.new_page(
            viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale
        )
        await page.goto(url)
        yield page
        await browser.close()
