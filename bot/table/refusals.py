"""Why a table says no, beyond the rules' own reasons."""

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
    MAY_NOT_STOP = auto()
    HOURGLASS_OVER = auto()
    STALE = auto()
    NOT_SAVED = auto()
