"""What to do about a failed write. docs/reliability.md says what players then see."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.delivery.failures import Cause

DELETE_ATTEMPTS = 5  # for a spare message that Discord has no reason to refuse
LATE_FAILURES = 7  # which take about 15 s
DM_PATIENCE_SECONDS = 10  # for a DM that is opened too fast, since the others have their cards meanwhile


class Remedy(Enum):
    RETRY = auto()
    PARK = auto()  # no retry until something suggests that it may work
    REPORT_GONE = auto()
    FORGET_TOKEN = auto()
    FORGET_MESSAGE = auto()
    POST_ANEW = auto()
    DROP_PICTURE = auto()
    DO_WITHOUT_DM = auto()
    SKIP_SCREEN = auto()


@dataclass(frozen=True, slots=True)
class FailedWrite:
    """The facts about a failed write that decide its remedy."""

    cause: Cause
    picture_refused: bool = False
    by_token: bool = False
    in_dm: bool = False
    ephemeral: bool = False
    wanted: bool = True  # otherwise it was being deleted
    posted: bool = True
    holds_card: bool = False
    final: bool = False  # the game is over
    failures: int = 1
    wait: float = 0  # seconds until it may be tried again


def remedy_for(write: FailedWrite) -> Remedy:
    cause = write.cause
    if cause is Cause.OUTAGE:
        return Remedy.RETRY
    if write.picture_refused:
        return Remedy.DROP_PICTURE
    if write.by_token:
        # Its token is the only way to a private card, and works again once the thread is open.
        private_card = write.holds_card and write.ephemeral
        if private_card and cause is Cause.NEEDS_NEW_MESSAGE:
            return Remedy.RETRY
        if private_card and cause is Cause.FORBIDDEN:
            return Remedy.PARK
        if cause in (Cause.TOKEN_DEAD, Cause.TOO_LATE, Cause.FORBIDDEN) or not write.posted:
            return Remedy.FORGET_TOKEN
    if cause is Cause.MESSAGE_GONE:
        return Remedy.FORGET_MESSAGE
    return _in_dm(write) if write.in_dm else _in_channel(write)


def is_late(write: FailedWrite) -> bool:
    """Say whether an outage holds a write up for longer than a card should keep people waiting."""
    return write.cause is Cause.OUTAGE and (
        write.failures >= LATE_FAILURES or write.wait > DM_PATIENCE_SECONDS
    )


def _in_channel(write: FailedWrite) -> Remedy:
    cause = write.cause
    if cause is Cause.CHANNEL_GONE:
        return Remedy.REPORT_GONE
    if cause is Cause.FORBIDDEN:
        return Remedy.PARK
    if not write.wanted:
        thread_will_reopen = cause is Cause.NEEDS_NEW_MESSAGE and not write.final
        worth_retrying = thread_will_reopen or write.failures < DELETE_ATTEMPTS
        return Remedy.RETRY if worth_retrying else Remedy.FORGET_MESSAGE
    if cause is Cause.NEEDS_NEW_MESSAGE and write.posted:
        return Remedy.POST_ANEW
    if cause is Cause.INVALID and write.posted:
        return Remedy.SKIP_SCREEN  # our bug: sending the same again cannot help
    return Remedy.PARK


def _in_dm(write: FailedWrite) -> Remedy:
    if not write.wanted:
        reachable = write.cause is not Cause.CHANNEL_GONE
        return Remedy.PARK if write.holds_card and reachable else Remedy.FORGET_MESSAGE
    if write.cause is Cause.TOO_FAST and write.failures * write.wait <= DM_PATIENCE_SECONDS:
        return Remedy.RETRY
    if write.cause is Cause.NEEDS_NEW_MESSAGE and not write.holds_card:
        return Remedy.POST_ANEW
    return Remedy.DO_WITHOUT_DM  # so the message, with any card in it, is now to be deleted
