"""What to do about a failed errand. docs/reliability.md says what players then see."""

from enum import Enum, auto

from bot.delivery.errand import Errand
from bot.delivery.plan import Plan
from bot.delivery.trouble import Cause
from bot.screens.spots import Kind

DELETE_ATTEMPTS = 5  # for a spare message that Discord has no reason to refuse


class Remedy(Enum):
    RETRY = auto()
    PARK = auto()  # no retry until something suggests that it may work
    PAUSE_GAME = auto()
    CLOSE_GAME = auto()
    FORGET_TOKEN = auto()
    FORGET_MESSAGE = auto()
    POST_ANEW = auto()
    DO_WITHOUT_DM = auto()
    SKIP_SCREEN = auto()


def remedy_for(cause: Cause, errand: Errand, plan: Plan, failures: int) -> Remedy:
    post = errand.post
    if cause is Cause.OUTAGE:
        return Remedy.RETRY
    if errand.token:
        # Its token is the only way to a private card, and works again once the thread is open.
        private_card = post.holds_card and not post.channel_id
        if private_card and cause is Cause.NEEDS_NEW_MESSAGE:
            return Remedy.RETRY
        if private_card and cause is Cause.FORBIDDEN:
            return Remedy.PARK
        if cause in (Cause.TOKEN_DEAD, Cause.TOO_LATE, Cause.FORBIDDEN) or not post.message_id:
            return Remedy.FORGET_TOKEN
    if cause is Cause.MESSAGE_GONE:
        return Remedy.FORGET_MESSAGE
    if errand.spot.kind is Kind.DM:
        return _in_dm(cause, errand, plan)
    return _in_channel(cause, errand, plan, failures)


def _in_channel(cause: Cause, errand: Errand, plan: Plan, failures: int) -> Remedy:
    if cause is Cause.CHANNEL_GONE:
        return Remedy.CLOSE_GAME
    if cause is Cause.FORBIDDEN:
        return Remedy.PAUSE_GAME
    if not plan.wants(errand.spot):
        thread_will_reopen = cause is Cause.NEEDS_NEW_MESSAGE and not plan.state.over
        return Remedy.RETRY if thread_will_reopen or failures < DELETE_ATTEMPTS else Remedy.FORGET_MESSAGE
    if cause is Cause.NEEDS_NEW_MESSAGE and errand.post.message_id:
        return Remedy.POST_ANEW
    if cause is Cause.INVALID and errand.post.message_id:
        return Remedy.SKIP_SCREEN  # our bug: sending the same again cannot help
    return Remedy.PARK


def _in_dm(cause: Cause, errand: Errand, plan: Plan) -> Remedy:
    holds_card = errand.post.holds_card
    if not plan.wants(errand.spot):
        return Remedy.PARK if holds_card and cause is not Cause.CHANNEL_GONE else Remedy.FORGET_MESSAGE
    if cause is Cause.NEEDS_NEW_MESSAGE and not holds_card:
        return Remedy.POST_ANEW
    return Remedy.DO_WITHOUT_DM  # so the message, with any card in it, is now to be deleted
