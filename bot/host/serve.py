"""`pstro`: run the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress

from bot.client import PstroBot
from bot.host.problems import explained
from bot.settings import Settings
from bot.storage.database import open_database

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    # A full collection stalls every game at once and finds next to nothing: keep it short and rare.
    gc.freeze()
    gc.set_threshold(2000, 10, 200)
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


def stop_on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl+C cancels the main task instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


async def _serve(settings: Settings) -> None:
    assert settings.token
    stop = stop_on_signal()
    async with open_database(settings.database) as database, PstroBot(settings, database) as bot:
        running = asyncio.create_task(bot.start(settings.token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if running.done():
            with explained(settings):
                running.result()
        log.info("stopping")
        running.cancel()
