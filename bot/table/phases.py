"""How far a table has got. These values are stored."""

from enum import StrEnum


class Phase(StrEnum):
    LOBBY = "lobby"
    DEALING = "dealing"  # cards are on their way; the hourglass has not been turned yet
    HOURGLASS = "hourglass"
    PLAYING = "playing"
    FINISHED = "finished"
    CLOSED = "closed"  # ended without a result

    @property
    def over(self) -> bool:
        return self is Phase.FINISHED or self is Phase.CLOSED


class Closing(StrEnum):
    """Why a game ended with no result."""

    IDLE = "idle"
    STOPPED = "stopped"
    AGREED = "agreed"  # stopped by the vote of all who were present
    DESERTED = "deserted"
    TOO_FEW = "too_few"  # left to one player before it counted
    CUT_SHORT = "cut_short"  # by its night, before it counted
    ABANDONED = "abandoned"  # nobody came back
    UNREACHABLE = "unreachable"
    DM_CLOSED = "dm_closed"  # a game in a DM whose card was refused
    UNREADABLE = "unreadable"
    RESTORED = "restored"  # the database was put back from a backup, and the game had moved on since


class Reminder(StrEnum):
    """Whether the turn's one reminder is yet to come, on show, or over."""

    PENDING = "pending"
    SHOWN = "shown"
    DONE = "done"
