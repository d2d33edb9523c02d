"""Announcing a night with `starts_in`, and the buttons of its invitation."""

from bot.actions import night
from bot.actions.gate import one_at_a_time
from bot.actions.request import RefusedWithText, Request
from bot.game.moves import Refused
from bot.locales import Voice
from bot.night import announcing
from bot.night.night import Night, announced_in
from bot.night.refusals import NightRefusal
from bot.night.state import Stage
from bot.night.time_limits import FURTHEST_SECONDS, SOONEST_SECONDS
from bot.screens import durations
from bot.screens.durations import DAY, HOUR, MINUTE
from bot.screens.messages import INVITATION
from bot.table.options import Choices

USUAL_WAITS = (15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, DAY, 2 * DAY, 7 * DAY)


def suggest(typed: str, t: Voice) -> list[str]:
    """Offer values for `starts_in`: what was typed, each thing that a bare number may mean, or the usual."""
    readings = (durations.read(typed + unit, t) for unit in ("", " min", " h", " d"))
    meant = dict.fromkeys(each for each in readings if each and SOONEST_SECONDS <= each <= FURTHEST_SECONDS)
    return [durations.in_words(seconds, t) for seconds in meant or USUAL_WAITS]


@one_at_a_time
async def announce(request: Request, given: Choices, length: int, starts_in: str) -> None:
    app, venue = request.app, night.require_place_for_a_night(request)
    starts_at = round(app.clock.time_of_day()) + _seconds_ahead(starts_in, request.t)
    state = announcing.announce(await night.new_lobby(request, given, length), starts_at)
    async with app.locks.named(("announce", venue.guild_id)):  # or several at once could pass the limit
        here = (each.state for each in app.nights if each.state.venue.guild_id == venue.guild_id)
        if sum(each.stage is Stage.ANNOUNCED for each in here) >= announcing.MOST_ON_A_SERVER:
            raise Refused(NightRefusal.TOO_MANY_ANNOUNCED)
        announced = await app.nights.open(state)
    if not await app.display.of(announced).answer_with(INVITATION, request.reply):
        await request.say(request.t("Your game night is announced, at the bottom of the channel."))


def _seconds_ahead(typed: str, t: Voice) -> int:
    """Read `starts_in`. A refusal does not repeat it, so that nothing typed becomes markup."""
    seconds = durations.read(typed, t)
    if seconds is None:
        raise RefusedWithText(
            t("I cannot tell how long that is. Give the time from now with units, such as `45m` or `2d 6h`.")
        )
    if not SOONEST_SECONDS <= seconds <= FURTHEST_SECONDS:
        raise RefusedWithText(
            t("A game night can be announced from 1 minute to 30 days ahead, such as `2d 6h`.")
        )
    return seconds


@one_at_a_time
async def remind(request: Request, night_id: int) -> None:
    async with night.click_at_standings(request, night_id) as draft:
        wanted = announcing.toggle_reminder(draft, request.user_id)
    t = request.t
    await request.say(
        t("🔔 I will mention you here when it opens. Press **Remind me** again to undo that.")
        if wanted
        else t("🔕 I will not remind you.")
    )


async def leave(request: Request, meant: Night) -> None:
    """Take a person off this night's list of reminders, or else off the soonest other in its channel."""
    for each in (meant, *announced_in(request.app.nights, meant.state.venue.channel_id)):
        async with each.change() as draft:
            if called := draft.state.announcement and request.user_id in draft.state.announcement.to_call:
                announcing.toggle_reminder(draft, request.user_id)
        if called:
            await request.say(request.t("🔕 I will not remind you."))
            return
    raise Refused(NightRefusal.NOT_IN)


async def cancel(request: Request, night_id: int) -> None:
    """Ask for a confirmation, or act on one. If the night has opened meanwhile, ask anew."""
    announced = night.unfinished_night(request, night_id)
    if request.on_ephemeral_message and announced.state.yet_to_be_seen:
        await night.stop(request, night_id)
    else:
        await night.ask_to_stop(request, announced)
