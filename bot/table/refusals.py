"""The reasons for which a table refuses something, besides those of the rules."""

from enum import Enum, auto


class TableRefusal(Enum):
    CHANNEL_BUSY = auto()
    NO_GAME_HERE = auto()
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    ALREADY_READY = auto()
    ALREADY_BEGUN = auto()
    TABLE_FULL = auto()
    TOO_FEW = auto()
    HOST_ONLY = auto()
    HOST_BEGINS = auto()
    MAY_NOT_STOP = auto()
    HOURGLASS_OVER = auto()
    REMOVED = auto()
    NOBODY_TO_REMOVE = auto()
    TOO_MANY_GAMES = auto()
    NOT_AWAY = auto()
    NO_TOKEN_IN_HAND = auto()
    STALE = auto()
