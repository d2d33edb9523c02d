"""Says whether the bot has room for more, by the length of the lines in which its work waits."""

import logging
from enum import Enum, auto
from math import inf

from bot.clock import Clock
from bot.delivery.priority import Line, Priority
from bot.threads import FOR_THE_REST

log = logging.getLogger(__name__)

MOST_FOR_GAMES = 50  # waiting requests: a second's worth of Discord's global limit
MOST_FOR_THE_REST = 250
REPEAT_WARNING_SECONDS = 600


class Want(Enum):
    """What someone asks for that can be turned away."""

    DEAL = auto()  # for a lobby that is already open
    NEW_GAME = auto()
    EXTRA = auto()  # what waits behind every game, such as Replay or an invitation by DM


class Crowding:
    def __init__(self, clock: Clock, *lines: Line) -> None:
        self._clock, self._lines, self._warned_at = clock, lines, -inf

    def has_room_for(self, want: Want) -> bool:
        """Say whether this can be taken on now. If not, the host is warned, now and then."""
        for_games = self._waiting(Priority.DM_BOARD)
        for_the_rest = self._waiting(Priority.OTHER) - for_games + FOR_THE_REST.jobs
        # Friends who have gathered in a lobby are turned away later than a new one is.
        full = for_games > MOST_FOR_GAMES * (2 if want is Want.DEAL else 1)
        full |= want is Want.EXTRA and for_the_rest > MOST_FOR_THE_REST
        if full and self._clock.now() >= self._warned_at + REPEAT_WARNING_SECONDS:
            self._warned_at = self._clock.now()
            log.warning(
                "the bot is too busy, and asks people to try again later. Waiting: %d for games, %d others",
                for_games,
                for_the_rest,
            )
        return not full

    def _waiting(self, down_to: Priority) -> int:
        return sum(line.length(down_to) for line in self._lines)
