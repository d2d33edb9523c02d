"""`pstro`: run the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import suppress

from bot.client import PstroBot
from bot.host.network import client_options
from bot.host.portal import Severity, find_portal_faults
from bot.host.probe import Probe
from bot.host.problems import Problem, explain_failures
from bot.settings import Settings
from bot.storage.database import open_database

log = logging.getLogger(__name__)


def serve(settings: Settings) -> None:
    # A full garbage collection stalls every game at once and frees next to nothing: keep it short and rare.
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
    stop = stop_on_signal()
    damaged = asyncio.get_running_loop().create_future()
    options = client_options(settings)
    async with (
        options["connector"],
        open_database(settings.database, damaged.set_result) as database,
        PstroBot(settings, database, **options) as bot,
    ):
        running = asyncio.create_task(_run(bot, settings, Probe(settings, options)))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping, damaged], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if running.done():
            with explain_failures(settings):
                running.result()
        log.info("stopping")
        running.cancel()
    if damaged.done():
        raise damaged.result()


async def _run(bot: PstroBot, settings: Settings, probe: Probe) -> None:
    assert settings.token
    await probe.try_api()
    await bot.login(settings.token)  # before the checks below, as it also removes overdue cards
    assert bot.application
    for severity, advice in find_portal_faults(bot.application):
        if severity is Severity.FATAL:
            raise Problem(advice)
        log.log(logging.ERROR if severity is Severity.BLOCKS_INVITES else logging.WARNING, advice)
    await probe.try_gateway()
    await bot.connect()
