"""Opening a game night, its buttons, and the commands given in its channel."""

from dataclasses import replace

from bot.actions.finding import require_usable_channel, why_not_shown
from bot.actions.gate import Declined, servers_only
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.night import people, rounds
from bot.night.night import Edit, Night
from bot.night.refusals import NightRefusal
from bot.night.state import NightState, Stage
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.messages import LOBBY, TABLE_KINDS
from bot.screens.night import Verb, night_button_id
from bot.table.setup import Choices, Options

DOUBLE_TAP_SECONDS = 3


@servers_only
async def open_night(request: Request, given: Choices, length: int) -> None:
    app = request.app
    if not request.channel.invite_link:
        _require_threads(request)
    require_usable_channel(request)
    if running := app.nights.in_channel(request.venue.channel_id):
        messages = app.night_messages(running)
        messages.ledger.doubt(TABLE_KINDS)  # they may be asking because its message has been deleted
        messages.try_again()
        raise Refused(NightRefusal.CHANNEL_BUSY)
    app.nights.require_room_for(request.user_id)
    defaults = await app.defaults.get(request.venue.guild_id)
    options = replace(given.over(defaults.over(Options(language=request.language))), thread=False)
    night = await app.nights.open(
        people.new_night(request.venue, options, length, request.person, app.clock.now())
    )
    if not await app.night_messages(night).introduce(LOBBY, request.reply):
        await request.say(request.t("Your game night is open, at the bottom of the channel."))


def _require_threads(request: Request) -> None:
    channel, t = request.channel, request.t
    why = t("Each table of a game night needs a thread.")
    if not channel.holds_threads:
        raise Declined(f"{why} {t(answers.REASONS[RequestRefusal.NO_THREADS_HERE])}")
    if channel.missing_for_threads:
        missing = dict.fromkeys((*channel.missing, *channel.missing_for_threads))
        raise Declined(f"{why} {answers.missing_permissions(missing, t)}")


# Buttons


async def click(request: Request, _game_id: int, night_id: int, verb: Verb, round_number: int = 0) -> None:
    night = request.app.nights.get(night_id)
    if night is None or night.state.venue != request.venue:
        raise Refused(NightRefusal.OVER)
    if night.state.over:
        request.app.night_messages(night).try_again()  # its 🏆 may be waiting for a permission
        raise Refused(NightRefusal.OVER)
    match verb:
        case Verb.JOIN:
            await _join(request, night)
        case Verb.LEAVE:
            await _leave_by_button(request, night)
        case Verb.BEGIN:
            await _begin(request, night)
        case Verb.NEXT:
            await _next(request, night)
        case Verb.SCORE:
            await _score(request, night, round_number)
        case Verb.STOP:
            await _stop(request, night)


async def _click_at_standings(request: Request, night: Night, edit: Edit) -> None:
    messages, clicked = request.app.night_messages(night), request.reply.message_id
    if clicked is None or request.on_private_message:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    if messages.is_old_copy(clicked):
        raise Refused(RequestRefusal.OLD_COPY)
    await night.change(edit)
    await messages.redraw_clicked(request.reply)


async def _join(request: Request, night: Night) -> None:
    def join(state: NightState) -> NightState:
        joined = people.join(state, request.person, request.app.clock.now())
        if not state.includes(request.user_id):
            request.app.nights.require_room_for(request.user_id)
        return joined

    await _click_at_standings(request, night, join)


async def _leave_by_button(request: Request, night: Night) -> None:
    await _click_at_standings(
        request, night, lambda s: people.leave(s, request.user_id, request.app.clock.now())
    )
    if game_goes_on := _about_their_game(request, night.state):
        await request.say(f"{request.t('You have left this game night.')} {game_goes_on}")


def _about_their_game(request: Request, state: NightState) -> str:
    member = state.member(request.user_id)
    match = state.match_of(member) if member else None
    if match is None or not match.begun:
        return ""
    return request.t(
        "Your game in {thread} goes on: play it to the end, or use `/pstro leave` there.",
        thread=f"<#{match.thread_id}>",
    )


def _is_double_tap(request: Request, state: NightState) -> bool:
    just_begun = request.app.clock.now() < state.round_began_at + DOUBLE_TAP_SECONDS
    return state.stage is Stage.ROUND and just_begun and state.includes(request.user_id)


async def _begin(request: Request, night: Night) -> None:
    def begin(state: NightState) -> NightState:
        if _is_double_tap(request, state):
            return state
        rounds.require_may_begin(state, request.user_id, request.app.clock.now())
        _require_threads(request)
        return night.with_next_round(state)

    await _click_at_standings(request, night, begin)


class _AskFirst(Exception):
    """Games are under way, and would be cut short."""


async def _next(request: Request, night: Night) -> None:
    def go_on(state: NightState) -> NightState:
        rounds.require_host(state, request.user_id, moderator=request.moderator)
        if state.stage is Stage.LOBBY:
            raise Refused(RequestRefusal.UNKNOWN_BUTTON)
        if state.stage is Stage.BREAK:
            _require_threads(request)
            return night.with_next_round(state)
        if _is_double_tap(request, state):
            return state
        if state.obstacle:
            night.try_threads_again()
            if not any(match.begun for match in state.matches):
                _require_threads(request)
                return state
        raise _AskFirst

    try:
        await _click_at_standings(request, night, go_on)
    except _AskFirst:
        state, t = night.state, request.t
        question = t.plural(
            "{n} table has yet to finish. Score it as it stands?",
            "{n} tables have yet to finish. Score them as they stand?",
            sum(not match.done for match in state.matches),
        )
        question += " " + t("A game in which someone has not had a turn gives no points.")
        action = night_button_id(state, Verb.SCORE, state.round)
        await request.reply.tell(answers.confirmation(question, t("End the round"), action, t))


async def _score(request: Request, night: Night, round_number: int) -> None:
    def cut(state: NightState) -> NightState:
        rounds.require_host(state, request.user_id, moderator=request.moderator)
        return rounds.cut_round(state, round_number)

    await night.change(cut)
    await request.conclude(request.t("The round is scored as it stands."))


async def _stop(request: Request, night: Night) -> None:
    await night.change(lambda state: rounds.stop(state, request.user_id, moderator=request.moderator))
    await request.conclude(request.t("This game night was stopped."))


# /pstro table, leave and stop


def night_meant(request: Request) -> Night | None:
    """With a game in the channel too, a command is about the night only for those who are in that alone."""
    app, user_id, here = request.app, request.user_id, request.venue.channel_id
    night, table = app.nights.in_channel(here), app.tables.in_channel(here)
    if table is None:  # one that is over stays for as long as its 🏆 cannot be posted
        return night or next((each for each in app.nights if each.state.venue == request.venue), None)
    at_table = table.state.seat_of(user_id) in table.state.people
    return night if night and night.state.includes(user_id) and not at_table else None


async def repost(request: Request, night: Night) -> None:
    messages = request.app.night_messages(night)
    if night.state.member(request.user_id) is None and not request.moderator:
        raise Refused(NightRefusal.MEMBERS_ONLY)
    require_usable_channel(request)
    if night.state.over:
        messages.try_again()
        raise Refused(NightRefusal.OVER)
    if messages.just_reposted:
        raise Refused(RequestRefusal.JUST_REPOSTED)
    if cause := await messages.repost():
        raise why_not_shown(request, cause)
    await request.say(request.t("Here is the game night again, at the bottom of the channel."))


async def leave(request: Request, night: Night) -> None:
    await night.change(lambda state: people.leave(state, request.user_id, request.app.clock.now()))
    left = request.t("You have left this game night.")
    await request.say(f"{left} {_about_their_game(request, night.state)}".rstrip())


async def ask_to_stop(request: Request, night: Night) -> None:
    state, t = night.state, request.t
    rounds.stop(state, request.user_id, moderator=request.moderator)  # only to hear whether they may
    question = t("Stop this game night for everyone?")
    if state.stage is Stage.ROUND:
        question += " " + t("Games still going are scored as they stand.")
    if state.rounds:
        question += " " + t("The standings are then final.")
    await request.reply.tell(
        answers.confirmation(question, t("Stop the night"), night_button_id(state, Verb.STOP), t)
    )
