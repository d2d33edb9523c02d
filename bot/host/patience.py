"""Waits between the tries of a start that cannot reach Discord, as when the network is not up yet."""

import logging
from asyncio import sleep
from time import monotonic

from bot.host.problems import UNAVAILABLE, Problem

log = logging.getLogger(__name__)

TRY_FOR_SECONDS = 300
FIRST_PAUSE, LONGEST_PAUSE = 1, 15


class Patience:
    """Paces the tries of a start, for five minutes in all. Unless it `waits`, it gives up at once."""

    def __init__(self, *, waits: bool) -> None:
        self.waits = waits
        self._give_up_at = monotonic() + TRY_FOR_SECONDS
        self._pause = FIRST_PAUSE
        self._logged: set[str] = set()

    async def wait_after(self, problem: Problem) -> None:
        """Return when it is time for the next try, or raise the problem if there will be none."""
        left = self._give_up_at - monotonic()
        if not self.waits or problem.status != UNAVAILABLE or left <= 0:
            raise problem
        if problem.retry_after > left:
            # Stay, because whatever restarts the bot would ask again at once, and could prolong a ban.
            log.warning("%s Not asking again, and giving up in %.0f s.", problem, left)
            await sleep(left)
            self.waits = False
            raise problem
        if str(problem) not in self._logged:
            plan = "Still trying." if self._logged else "Pstro keeps trying for five minutes."
            log.warning("%s %s", problem, plan)
            self._logged.add(str(problem))
        await sleep(min(max(self._pause, problem.retry_after), left))
        self._pause = min(self._pause * 2, LONGEST_PAUSE)
