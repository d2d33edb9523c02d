"""`pstro`: run the bot until it is told to stop."""

import asyncio
import gc
import logging
import sys
from collections.abc import Coroutine
from typing import Any

from bot.client import PstroBot
from bot.host.network import client_options
from bot.host.patience import Patience
from bot.host.portal import Severity, find_portal_faults
from bot.host.probe import Probe
from bot.host.problems import Problem, explain_failures
from bot.host.signals import stop_on_signal
from bot.settings import Settings
from bot.storage.database import open_database

log = logging.getLogger(__name__)

Endings = tuple[asyncio.Future[Any], ...]


def serve(settings: Settings) -> None:
    # A garbage collection stalls every game at once and frees little. These limits are above what a burst of
    # clicks has in use, so only real growth sets one off.
    gc.freeze()
    gc.set_threshold(100_000, 1, 1)
    # A commit needs the interpreter for each row. At the usual 5 ms a wait, commits pile up under load.
    sys.setswitchinterval(0.0001)
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    stopping = asyncio.create_task(stop_on_signal().wait())
    damaged = asyncio.get_running_loop().create_future()
    endings: Endings = (stopping, damaged)
    patience = Patience(waits=not (sys.stdin and sys.stdin.isatty()))
    async with open_database(settings.database, damaged.set_result) as database:
        while not (stopping.done() or damaged.done()):
            try:
                # A new client for each try, because the library's cannot log in twice.
                options = client_options(settings)
                async with options["connector"], PstroBot(settings, database, **options) as bot:
                    await _until(endings, _run(bot, settings, Probe(settings, options), patience))
                break
            except Problem as problem:
                await _until(endings, patience.wait_after(problem))
    if damaged.done():
        raise damaged.result()


async def _until(endings: Endings, work: Coroutine[Any, Any, None]) -> None:
    """Do the work, but cancel it as soon as one of the endings comes."""
    working = asyncio.create_task(work)
    await asyncio.wait([working, *endings], return_when=asyncio.FIRST_COMPLETED)
    if working.done():
        working.result()
    else:
        log.info("stopping")
        working.cancel()


async def _run(bot: PstroBot, settings: Settings, probe: Probe, patience: Patience) -> None:
    assert settings.token
    with explain_failures(settings):
        await probe.try_api(strict=patience.waits)
        await bot.login(settings.token)  # before the checks below, as it also removes overdue cards
        assert bot.application
        for severity, advice in find_portal_faults(bot.application):
            if severity is Severity.FATAL:
                raise Problem(advice)
            log.log(logging.ERROR if severity is Severity.BLOCKS_INVITES else logging.WARNING, advice)
        await _wait_for_gateway(settings, probe, patience)
        await bot.connect()


async def _wait_for_gateway(settings: Settings, probe: Probe, patience: Patience) -> None:
    """Try the gateway alone until it opens, since a new client would load and redraw the games each time."""
    while True:
        try:
            with explain_failures(settings):
                return await probe.try_gateway()
        except Problem as problem:
            await patience.wait_after(problem)
