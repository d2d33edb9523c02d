"""`pstro check --channel`: the rehearsal, from the command line."""

import asyncio
import re
import sys
import time
from collections.abc import Callable

from bot.clock import Clock
from bot.host.account import api_with_art, logged_in
from bot.host.problems import Problem
from bot.host.signals import on_stop_signal
from bot.locales.languages import ENGLISH
from bot.rehearsal.steps import Rehearsal
from bot.rehearsal.verdicts import Outcome
from bot.settings import Settings

# An id, a mention, or the link to a channel or to a message in it, as people copy them.
_CHANNEL = re.compile(
    r"\#?([0-9]{1,19})"
    r"|(?:https?://)?(?:\w+\.)?discord(?:app)?\.com/channels/(?:[0-9]+|@me)/([0-9]{1,19})(?:[/?].*)?"
)
_WRAPPING = "<>\"'` \t\r\n\u00a0\u200b\u2060"


def read_channel_id(typed: str) -> int:
    found = _CHANNEL.fullmatch(typed.strip(_WRAPPING))
    channel_id = int(found[1] or found[2]) if found else 0
    if not 0 < channel_id < 2**63:
        advice = "in Discord, right-click or hold the channel and choose Copy Link"
        raise Problem(f"--channel must be a channel's id, which is a number, or its link: {advice}.", 1)
    return channel_id


async def rehearse(settings: Settings, channel_id: int, on_outcome: Callable[[Outcome], None]) -> None:
    """Rehearse with a client of its own, so that it is safe beside a running bot. Raises `OutOfReach`."""
    clock = Clock.steady(time.time)
    async with logged_in(settings) as (client, _):
        api, pacer = await api_with_art(settings, client, clock)
        rehearsal = Rehearsal(api, pacer, channel_id, ENGLISH, settings.art)
        stop = _stop_after_this_step()
        async for outcome in rehearsal.run(clock.time_of_day()):
            on_outcome(outcome)
            if stop.done():
                sys.exit(128 + stop.result())


def _stop_after_this_step() -> asyncio.Future[int]:
    """Give a future for the number of the first Ctrl+C or SIGTERM. A second one exits at once.

    A request to Discord that is cut short may have posted a message, whose id would never be learnt.
    """
    stop: asyncio.Future[int] = asyncio.Future()

    def ask(number: int) -> None:
        if stop.done():
            sys.exit(128 + number)
        print("Stopping after this step, so that it leaves no message behind.", file=sys.stderr, flush=True)
        stop.set_result(number)

    on_stop_signal(ask)
    return stop
