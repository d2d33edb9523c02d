"""Says whether the bot has room for more, by the length of the lines in which its work waits."""

import logging
from enum import Enum, auto
from math import inf

from bot.clock import Clock
from bot.delivery.priority import Line, Priority
from bot.threads import FOR_THE_REST

log = logging.getLogger(__name__)

MOST_BY_TOKEN = 30  # these wait only when the process is short of CPU time
MOST_PACED = 90  # two seconds' worth of Discord's global limit
MOST_EXTRAS = 250
STAY_BUSY_SECONDS = 5  # or a crowd that keeps asking would get in at every lull
REPEAT_WARNING_SECONDS = 600


class Want(Enum):
    """What someone asks for that can be turned away."""

    DEAL = auto()  # for a lobby that is already open
    NEW_GAME = auto()
    EXTRA = auto()  # what waits behind every game, such as Replay or an invitation by DM


class Crowding:
    def __init__(self, clock: Clock, by_token: Line, paced: tuple[Line, ...]) -> None:
        self._clock, self._by_token, self._paced = clock, by_token, paced
        self._busy_until = self._warned_at = -inf

    def has_room_for(self, want: Want) -> bool:
        """Say whether this can be taken on now. If not, the host is warned, now and then."""
        now, by_token, paced = self._clock.now(), self._by_token.length(), self._count(Priority.DM_BOARD)
        extras = self._count(Priority.INVITATION) - paced + FOR_THE_REST.jobs
        backlog = max(by_token / MOST_BY_TOKEN, paced / MOST_PACED)
        if backlog > 1:
            self._busy_until = now + STAY_BUSY_SECONDS
        if want is Want.DEAL:  # friends who have gathered in a lobby are the last to be turned away
            busy = backlog > 2
        else:
            busy = now < self._busy_until or (want is Want.EXTRA and extras > MOST_EXTRAS)
        if busy and now >= self._warned_at + REPEAT_WARNING_SECONDS:
            self._warned_at = now
            log.warning(
                "the bot is too busy, and asks people to try again later. Waiting: %d edits for the CPU, "
                "%d requests for Discord's limits, and %d extras such as Replay",
                by_token,
                paced,
                extras,
            )
        return not busy

    def _count(self, down_to: Priority) -> int:
        return sum(line.length(down_to) for line in self._paced)
