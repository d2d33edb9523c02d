"""Every way in which a call to Discord fails, sorted by what can be done about it."""

from enum import Enum, auto

import discord


class Cause(Enum):
    MESSAGE_GONE = auto()
    CHANNEL_GONE = auto()
    TOO_LATE = auto()
    ALREADY_ANSWERED = auto()
    TOKEN_DEAD = auto()
    FORBIDDEN = auto()
    NEEDS_NEW_MESSAGE = auto()
    INVALID = auto()
    OUTAGE = auto()  # the only one after which the write may have taken effect


_BY_CODE = {
    10008: Cause.MESSAGE_GONE,
    **dict.fromkeys((10003, 10004, 10013), Cause.CHANNEL_GONE),
    10062: Cause.TOO_LATE,
    40060: Cause.ALREADY_ANSWERED,
    **dict.fromkeys((50027, 10015), Cause.TOKEN_DEAD),
    **dict.fromkeys((50001, 50013, 160005), Cause.FORBIDDEN),  # no access, no permission, thread locked
    **dict.fromkeys((50007, 50278, 40003, 20009), Cause.FORBIDDEN),  # DM refused
    **dict.fromkeys((50083, 30046), Cause.NEEDS_NEW_MESSAGE),  # thread archived, message too old to edit
}


class Failure(Exception):
    """Its text is safe to log: it holds no URL, which could hold an interaction token."""

    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(f"{cause.name.lower().replace('_', ' ')} ({detail})")
        self.cause = cause


def diagnose(error: Exception, *, by_token: bool) -> Failure:
    if not isinstance(error, discord.HTTPException):
        return Failure(Cause.OUTAGE, type(error).__name__)
    if error.code in _BY_CODE:
        cause = _BY_CODE[error.code]
    elif error.status in (408, 429) or error.status >= 500:
        cause = Cause.OUTAGE
    elif error.status in (401, 403, 404) and by_token:
        cause = Cause.TOKEN_DEAD
    else:
        by_status = {401: Cause.FORBIDDEN, 403: Cause.FORBIDDEN, 404: Cause.MESSAGE_GONE}
        cause = by_status.get(error.status, Cause.INVALID)
    explanation = f": {' '.join(error.text.split())[:300]}" if cause is Cause.INVALID else ""
    return Failure(cause, f"HTTP {error.status}, code {error.code}{explanation}")
