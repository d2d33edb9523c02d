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
    TOO_MANY_THREADS = auto()
    TOO_FAST = auto()  # DMs or threads are being opened faster than Discord allows
    QUARANTINED = auto()  # Discord takes the bot for a spammer, and refuses its DMs
    INVALID = auto()  # our own bug
    OUTAGE = auto()  # the only one after which the write may have taken effect


TOO_OLD_TO_EDIT, DMS_TOO_FAST, QUARANTINE = 30046, 40003, 20026
_DM_CLOSED = (50007, 50278, 20009)
DM_REFUSALS = (*_DM_CLOSED, DMS_TOO_FAST, QUARANTINE)

_BY_CODE = {
    **dict.fromkeys((10008, 50005), Cause.MESSAGE_GONE),  # another application's is as good as gone
    **dict.fromkeys((10003, 10004, 10013), Cause.CHANNEL_GONE),
    10062: Cause.TOO_LATE,
    40060: Cause.ALREADY_ANSWERED,
    **dict.fromkeys((50027, 10015), Cause.TOKEN_DEAD),
    **dict.fromkeys((50001, 50013, 160005), Cause.FORBIDDEN),  # no access, no permission, thread locked
    **dict.fromkeys((50024, 200000, 240000), Cause.FORBIDDEN),  # the type of channel, or moderation
    **dict.fromkeys(_DM_CLOSED, Cause.FORBIDDEN),
    **dict.fromkeys((50083, TOO_OLD_TO_EDIT), Cause.NEEDS_NEW_MESSAGE),  # the first: thread archived
    **dict.fromkeys((160006, 160007), Cause.TOO_MANY_THREADS),
    DMS_TOO_FAST: Cause.TOO_FAST,
    QUARANTINE: Cause.QUARANTINED,
    **dict.fromkeys((20016, 20022, 20028, 20029, 40062), Cause.OUTAGE),  # rate limits, with any status
    **dict.fromkeys((40004, 40006, 40043, 110001, 130000), Cause.OUTAGE),  # switched off, or overloaded
    **dict.fromkeys((10014, 50006, 50035, 50109), Cause.INVALID),  # the first: no such emoji
}
_NOT_ABOUT_A_PICTURE = (50001, 160005, 50007, 50278)


class Failure(Exception):
    """A call to Discord that failed. Its text is safe to log: it has no URL, so no interaction token."""

    def __init__(
        self,
        cause: Cause,
        detail: str = "",
        *,
        code: int = 0,
        bad_content: bool = False,
        picture_refused: bool = False,
        wait: float = 0,
    ) -> None:
        super().__init__(f"{cause.name.lower().replace('_', ' ')} ({detail})")
        self.cause, self.detail, self.code = cause, detail, code
        self.wait = wait  # seconds, if Discord has said how long
        self.bad_content = bad_content  # what the message holds may be to blame
        self.picture_refused = picture_refused  # the same message may get through without it
        self.unsure = False  # some attempt may have taken effect, even if the last was answered


class NoAnswer(Failure):
    """A call whose answer never came, so that it may well have taken effect."""


def diagnose(error: Exception, *, by_token: bool, with_picture: bool = False) -> Failure:
    """Find the cause of an error that the library raised."""
    if not isinstance(error, discord.HTTPException):
        return NoAnswer(Cause.OUTAGE, type(error).__name__)
    if error.code in _BY_CODE:
        cause = _BY_CODE[error.code]
    elif error.status in (408, 429) or error.status >= 500:
        cause = Cause.OUTAGE
    elif error.status in (401, 404) and by_token:
        cause = Cause.TOKEN_DEAD
    else:
        # An unknown refusal counts as FORBIDDEN, so that the game pauses and does not go on unseen.
        cause = Cause.MESSAGE_GONE if error.status == 404 else Cause.FORBIDDEN
    explanation = f": {' '.join(error.text.split())[:300]}" if cause is Cause.INVALID else ""
    refused = cause in (Cause.FORBIDDEN, Cause.INVALID) and error.code not in _NOT_ABOUT_A_PICTURE
    detail = f"HTTP {error.status}, code {error.code}{explanation}"
    bad_content = cause is Cause.INVALID or (error.status == 400 and error.code not in _BY_CODE)
    return Failure(
        cause, detail, code=error.code, bad_content=bad_content, picture_refused=with_picture and refused
    )
