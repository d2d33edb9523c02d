"""How a step of a rehearsal went, and what to do about one that Discord refused."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.delivery.art import Art
from bot.delivery.failures import Cause, Failure
from bot.locales import N_, Voice
from bot.screens.answers import PERMISSION_NAMES, RequestRefusal

_NO_ACCESS, _NO_PERMISSION = 50001, 50013

_BY_CODE = {
    160005: RequestRefusal.THREAD_LOCKED.value,
    50024: RequestRefusal.NO_THREADS_HERE.value,
    **dict.fromkeys(
        (200000, 200001, 240000), N_("The server's AutoMod blocked it. Exempt the bot's role from its rules.")
    ),
}
_BY_CAUSE = {
    Cause.OUTAGE: N_(
        "Discord or the network is failing. Try again later, and delete any test message that is left."
    ),
    Cause.TOO_FAST: RequestRefusal.THREADS_TOO_FAST.value,
    Cause.TOO_MANY_THREADS: RequestRefusal.TOO_MANY_THREADS.value,
    Cause.QUARANTINED: N_("Discord takes the bot for a spammer. Appeal at <https://dis.gd/contact>."),
    Cause.INVALID: N_("That is a fault in Pstro. Upgrade it, or report this line to its authors."),
    Cause.MESSAGE_GONE: N_("Someone or another bot deleted the message. Have them leave mine alone."),
    Cause.CHANNEL_GONE: N_("The channel has been deleted. Try another."),
}


class Verdict(Enum):
    PASSED = auto()
    REFUSED = auto()
    SKIPPED = auto()


class Outcome(NamedTuple):
    """One line of a rehearsal's report."""

    step: str
    verdict: Verdict
    detail: str


def refused(step: str, failure: Failure, needs: Sequence[str], t: Voice) -> Outcome:
    """Report a refusal with Discord's code and the remedy. The request `needs` these permissions."""
    if needs and failure.code in (_NO_ACCESS, _NO_PERMISSION):
        names = ", ".join(t(PERMISSION_NAMES[name]) for name in needs)
        remedy = t("Give the bot's role these permissions in this channel: {names}.", names=names)
    elif failure.wait and failure.cause is Cause.OUTAGE:
        remedy = t("Discord asks for a long wait. Turn off slow mode here, or try again later.")
    elif failure.picture_refused and failure.cause is Cause.FORBIDDEN and failure.code not in _BY_CODE:
        remedy = t("Discord refuses pictures here, so games will show text in their place.")
    else:
        otherwise = N_("Check the bot's permissions in this channel, or try another channel.")
        remedy = t(_BY_CODE.get(failure.code) or _BY_CAUSE.get(failure.cause, otherwise))
    return Outcome(step, Verdict.REFUSED, f"{failure.detail}. {remedy}")


def art_in_use(art: Art, switched_on: bool, t: Voice) -> Outcome:
    """Say whether games are drawn with the bot's own emojis, or why they are not."""
    if art.emojis:
        return Outcome(t("art"), Verdict.PASSED, t("the bot's own emojis are in use"))
    if not switched_on:
        why = t("plain emoji are in use, because PSTRO_ART is off")
    elif art.trouble:
        why = t(
            "the bot's own emojis failed: {error}. "
            "Games go on, in plain emoji if need be, and the running bot tries again by itself.",
            error=art.trouble.detail,
        )
    else:
        why = t(
            "plain emoji are in use until the running bot has uploaded its own. Its log tells of any trouble."
        )
    return Outcome(t("art"), Verdict.SKIPPED, why)


def why_out_of_reach(failure: Failure, t: Voice) -> str | None:
    """Say why the bot cannot see a channel, if that is what this failure to look at it means."""
    if failure.cause is Cause.CHANNEL_GONE:
        return t(
            "Discord has no channel with that id ({error}): copy the channel's link.", error=failure.detail
        )
    if failure.code == _NO_ACCESS:
        return t(
            "The bot cannot see that channel ({error}): invite it to the server, give it View Channel there "
            "(and Connect in a voice channel), or mention it in a private thread.",
            error=failure.detail,
        )
    return None
