"""The reasons for which a night refuses something."""

from enum import Enum, auto


class NightRefusal(Enum):
    CHANNEL_BUSY = auto()
    OVER = auto()
    FULL = auto()
    ALREADY_IN = auto()
    NOT_IN = auto()
    LAST_ROUND = auto()
    ALREADY_BEGUN = auto()
    TOO_FEW = auto()
    MAY_NOT_STOP = auto()
    MEMBERS_ONLY = auto()
    ROUND_OVER = auto()
