"""Opening a game night, its buttons, and the commands given in its channel."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.actions import whereabouts
from bot.actions.finding import require_usable_channel, show_or_refuse
from bot.actions.gate import one_at_a_time
from bot.actions.request import RefusedWithText, Request
from bot.delivery.crowding import Want
from bot.engine.venue import ServerChannel
from bot.game.moves import Refused
from bot.night import people, rounds
from bot.night.night import Night, announced_in
from bot.night.refusals import NightRefusal
from bot.night.state import NightDraft, NightState, Obstacle, Stage
from bot.screens import answers, buttons, night_invitation
from bot.screens.answers import RequestRefusal
from bot.screens.messages import LOBBY
from bot.table.options import Choices
from bot.table.refusals import TableRefusal

DOUBLE_TAP_SECONDS = 3


class _GamesUnderWay(Exception):
    """Next was pressed in a round, and would cut its games short."""


@one_at_a_time
async def open_night(request: Request, given: Choices, length: int) -> None:
    app, venue = request.app, require_place_for_a_night(request)
    if running := app.nights.in_channel(venue.channel_id):
        app.display.of(running).retry(rewrite=True)  # they may be asking because its message has been deleted
        raise Refused(NightRefusal.CHANNEL_BUSY)
    _require_room(request)
    request.refuse_if_busy(Want.NEW_GAME)
    night = await app.nights.open(await new_lobby(request, given, length))
    if not await app.display.of(night).answer_with(LOBBY, request.reply):
        await request.say(request.t("Your game night is open, at the bottom of the channel."))


def require_place_for_a_night(request: Request) -> ServerChannel:
    venue = request.require_server()
    if not request.channel.invite_link:
        _require_threads(request)
    require_usable_channel(request)
    return venue


async def new_lobby(request: Request, given: Choices, length: int) -> NightState:
    options = replace(await request.options(given), thread=False)
    return people.new_night(
        request.require_server(), options, length, request.person, request.app.clock.now()
    )


def _require_room(request: Request) -> None:
    """Refuse someone who is in too many games, or in too many nights, each of which is a game to come."""
    request.require_room_for_a_game()
    if not request.app.nights.has_room_for(request.user_id):
        raise Refused(TableRefusal.TOO_MANY_GAMES)


def _require_threads(request: Request) -> None:
    channel, t = request.channel, request.t
    why = t("Each table of a game night needs a thread.")
    if not channel.holds_threads:
        raise RefusedWithText(f"{why} {t(RequestRefusal.NO_THREADS_HERE.value)}")
    if channel.missing_for_threads:
        missing = dict.fromkeys((*channel.missing, *channel.missing_for_threads))
        raise RefusedWithText(f"{why} {answers.missing_permissions(missing, t)}")


# Buttons


def unfinished_night(request: Request, night_id: int) -> Night:
    night = request.app.nights.get(night_id)
    if night is None or not night.state.takes_place_in(request.venue.channel_id):
        raise Refused(NightRefusal.OVER)
    if night.state.over:
        night.retry_messages()  # the last ones may be waiting for a permission
        raise Refused(NightRefusal.OVER)
    return night


@asynccontextmanager
async def click_at_standings(request: Request, night_id: int) -> AsyncIterator[NightDraft]:
    """Lend a draft for a click on the lobby or the standings, then redraw them in the response."""
    night, clicked = unfinished_night(request, night_id), request.reply.message_id
    messages = request.app.display.of(night)
    if clicked is None or request.on_ephemeral_message or request.venue != night.state.venue:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    # A stray copy is deleted. A click on it still counts, since the standings move by themselves.
    messages.identify(clicked)
    async with night.change() as draft:
        yield draft
    await messages.answer_click(request.reply)


@one_at_a_time
async def join(request: Request, night_id: int) -> None:
    async with click_at_standings(request, night_id) as draft:
        _join(request, draft)


def _join(request: Request, draft: NightDraft) -> None:
    newcomer = request.user_id not in draft.state.taking_part
    people.join(draft, request.person)
    if newcomer:
        _require_room(request)


async def leave_by_button(request: Request, night_id: int) -> None:
    async with click_at_standings(request, night_id) as draft:
        people.leave(draft, request.user_id)
    if game_goes_on := _about_their_game(request, draft.state):
        await request.say(f"{request.t('You have left this game night.')} {game_goes_on}")


def _about_their_game(request: Request, state: NightState) -> str:
    member = state.member(request.user_id)
    table = state.table_of(member) if member else None
    if table is None or not table.begun:
        return ""
    return request.t(
        "Your game in {thread} goes on: play it to the end, or use `/pstro leave` there.",
        thread=f"<#{table.thread_id}>",
    )


def _is_double_tap(request: Request, draft: NightDraft) -> bool:
    just_begun = draft.now < draft.state.round_began_at + DOUBLE_TAP_SECONDS
    return draft.state.stage is Stage.ROUND and just_begun and request.user_id in draft.state.taking_part


@one_at_a_time
async def begin(request: Request, night_id: int) -> None:
    async with click_at_standings(request, night_id) as draft:
        state = draft.state
        if state.stage is Stage.LOBBY and request.user_id in {state.announced_by} - state.taking_part:
            _join(request, draft)  # it is their night, so they may well take their seat for granted
        if not _is_double_tap(request, draft):
            rounds.require_may_begin(draft.state, request.user_id, draft.now)
            _begin_round(request, draft)
            request.refuse_if_busy(Want.DEAL)


def _begin_round(request: Request, draft: NightDraft) -> None:
    _require_threads(request)
    rounds.begin_round(draft, request.app.tables.has_room_for)


async def go_on(request: Request, night_id: int) -> None:
    """Answer Next: begin a round, try for threads again, or offer to score the round as it stands."""
    night, t = unfinished_night(request, night_id), request.t
    try:
        async with click_at_standings(request, night_id) as draft:
            state = draft.state
            rounds.require_host(state, request.user_id, moderator=request.moderator)
            if not state.rounds:
                raise Refused(RequestRefusal.UNKNOWN_BUTTON)
            if state.stage is Stage.BREAK:
                _begin_round(request, draft)
            elif not _is_double_tap(request, draft):
                if state.obstacle:
                    night.try_threads_again()
                if not state.obstacle or any(table.begun for table in state.tables):
                    raise _GamesUnderWay
                _require_threads(request)
                if state.obstacle in (Obstacle.TOO_FAST, Obstacle.OUTAGE):
                    raise Refused(NightRefusal.WAITING_FOR_THREADS)
    except _GamesUnderWay:
        question = t.plural(
            "{n} table has yet to finish. Score it as it stands?",
            "{n} tables have yet to finish. Score them as they stand?",
            sum(not table.done for table in night.state.tables),
        )
        question += " " + t("A game in which someone has not had a turn gives no points.")
        question += _own_game_goes_on(request, night)
        await request.ask(question, t("End the round"), buttons.NIGHT_SCORE(night_id, night.state.round))


def _own_game_goes_on(request: Request, night: Night) -> str:
    """Say that the game in which this person sits is not theirs to cut short (H15), if there is one."""
    for game in night.games:
        if game.state.counts and not game.state.over and request.user_id in game.state.taking_part:
            return " " + request.t(
                "Your own game in {thread} goes on, unless its players all agree with `/pstro stop`.",
                thread=f"<#{game.state.venue.channel_id}>",
            )
    return ""


async def score(request: Request, night_id: int, round_number: int) -> None:
    night, t = unfinished_night(request, night_id), request.t
    async with night.change() as draft:
        rounds.require_host(draft.state, request.user_id, moderator=request.moderator)
        rounds.cut_round(draft, round_number, request.user_id)
        own_game = _own_game_goes_on(request, night)
    await request.conclude(t("Noted.") + own_game if own_game else t("The round is scored as it stands."))


@one_at_a_time
async def stop(request: Request, night_id: int) -> None:
    night, t = unfinished_night(request, night_id), request.t
    async with night.change() as draft:
        announced = draft.state.yet_to_be_seen
        rounds.stop(draft, request.user_id, moderator=request.moderator)
        own_game = _own_game_goes_on(request, night)
    outcome = t("This game night was cancelled.") if announced else t("This game night was stopped.")
    await request.conclude(outcome + own_game)


# /pstro table, leave and stop


async def repost(request: Request, night: Night) -> None:
    state, t = unfinished_night(request, night.state.id).state, request.t
    if request.venue != state.venue:
        await request.reply.tell(whereabouts.signpost(request, also=night))
        return
    if request.user_id not in state.user_ids and not request.moderator:
        raise Refused(NightRefusal.MEMBERS_ONLY)
    require_usable_channel(request)
    await show_or_refuse(request, night, anew=True)
    for other in set(announced_in(request.app.nights, state.venue.channel_id)) - {night}:
        request.app.display.of(other).retry(rewrite=True)  # in case its invitation was deleted
    await request.say(t("Here is the game night again, at the bottom of the channel."))


async def leave(request: Request, night: Night) -> None:
    async with night.change() as draft:
        people.leave(draft, request.user_id)
    left = request.t("You have left this game night.")
    await request.say(f"{left} {_about_their_game(request, night.state)}".rstrip())


async def ask_to_stop(request: Request, night: Night) -> None:
    state, t = night.state, request.t
    rounds.stop(night.draft(), request.user_id, moderator=request.moderator)  # raises if they may not
    if state.yet_to_be_seen and state.announcement:
        question = t("Cancel the game night of {when}?", when=night_invitation.when(state.announcement))
        await request.ask(question, t("Cancel the night"), buttons.NIGHT_CANCEL(state.id))
        return
    question = t("Stop this game night for everyone?")
    if state.stage is Stage.ROUND:
        question += " " + t("Games still going are scored as they stand.") + _own_game_goes_on(request, night)
    if state.rounds:
        question += " " + t("The standings are then final.")
    await request.ask(question, t("Stop the night"), buttons.NIGHT_STOP(state.id))
