"""Makes one write, and applies the remedy if it fails."""

import logging
from collections.abc import Callable

from bot.delivery.dms import TOO_FAST_SECONDS
from bot.delivery.failures import Cause, Failure
from bot.delivery.remedies import FailedWrite, Remedy, is_late, remedy_for
from bot.delivery.tracker import Tracker
from bot.delivery.writer import MessageWriter
from bot.engine.store import StoreFailed
from bot.screens.messages import MAIN_KINDS, MessageKind

log = logging.getLogger(__name__)


async def write_or_recover(
    tracker: Tracker, writer: MessageWriter, token: str | None, on_free: Callable[[], None]
) -> None:
    try:
        await writer.catch_up(token, on_free)
    except Failure as failure:
        _recover(tracker, writer, token, failure)
    except StoreFailed:
        tracker.backoff.back_off(writer.key, Cause.OUTAGE, tracker.services.clock.now())
    except Exception:
        log.exception("%s: delivering its %s failed", tracker.subject.name, writer.key.kind)
        tracker.backoff.back_off(writer.key, Cause.INVALID, tracker.services.clock.now())
        tracker.backoff.park(writer.key)


def _recover(tracker: Tracker, writer: MessageWriter, token: str | None, failure: Failure) -> None:
    key, message, plan, ledger = writer.key, writer.message, tracker.plan(), tracker.ledger
    level = {Cause.INVALID: logging.ERROR, Cause.OUTAGE: logging.WARNING}.get(failure.cause, logging.INFO)
    log.log(level, "%s: %s: %s", tracker.subject.name, key.kind, failure)
    if ledger.messages.get(key) is not message:
        return
    cause = tracker.services.cause_of(failure, tracker.subject.state.venue.guild_id)
    wait = max(failure.wait, TOO_FAST_SECONDS) if cause is Cause.TOO_FAST else failure.wait
    tracker.backoff.back_off(key, cause, tracker.services.clock.now(), wait)
    ledger.moved_on |= ledger.restored and cause is Cause.MESSAGE_GONE and key.kind in MAIN_KINDS
    write = FailedWrite(
        cause,
        picture_refused=failure.picture_refused,
        by_token=token is not None,
        in_dm=key in plan.layout.recipients or message.channel_id not in (None, plan.layout.channel_id),
        ephemeral=message.language is not None,
        wanted=plan.wants(key),
        posted=message.message_id is not None,
        holds_card=message.holds_card,
        final=plan.layout.final,
        failures=tracker.backoff.failures(key),
        wait=wait,
    )
    tracker.services.dms.advise_host(failure)
    if key.kind is MessageKind.DM and key in plan.layout.secrets and is_late(write):
        tracker.set_dm_late(key.number, True)
    if cause is Cause.FORBIDDEN and not failure.picture_refused:
        message.no_picture = False  # it is refused without one too, so the picture was not the reason
    match remedy_for(write):
        case Remedy.PARK:
            tracker.backoff.park(key)
        case Remedy.DROP_PICTURE:
            message.no_picture = True
        case Remedy.REPORT_GONE:
            ledger.drop(message)
            tracker.lose_channel()
        case Remedy.FORGET_TOKEN if message.token == token:  # a click may have brought a newer one
            message.forget_token()
        case Remedy.FORGET_MESSAGE:
            ledger.drop(message)
        case Remedy.POST_ANEW:
            ledger.retire(key)
        case Remedy.DO_WITHOUT_DM:
            ledger.closed_dms.add(key.number)
            tracker.dm_refusal = cause
            tracker.drop_plan()
        case Remedy.SKIP_SCREEN:
            writer.skip()
