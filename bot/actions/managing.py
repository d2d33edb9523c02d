"""/pstro table, leave and stop, for the game or the night in the channel.

Someone who plays elsewhere gets a link to their own game instead.
"""

from collections.abc import Awaitable, Callable
from functools import wraps

from bot.actions import announcing, finding, night, whereabouts
from bot.actions.finding import click_at_table, table_here, unfinished_table
from bot.actions.gate import one_at_a_time, unlimited
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.locales import N_
from bot.night.night import night_of
from bot.night.refusals import NightRefusal
from bot.screens import answers, buttons
from bot.screens.answers import RequestRefusal
from bot.screens.kinds import screens_of
from bot.screens.parts import Screen
from bot.table import ending
from bot.table.draft import TableDraft
from bot.table.phases import Phase
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table
from bot.table.visibility import table_view

_Command = Callable[[Request], Awaitable[None]]

# Each may only mean that the person has typed the command in the wrong place.
_NOT_THEIRS = {
    TableRefusal.NO_GAME_HERE,
    TableRefusal.NOT_SEATED,
    TableRefusal.MAY_NOT_STOP,
    RequestRefusal.PLAYERS_ONLY,
    NightRefusal.NOT_IN,
    NightRefusal.MEMBERS_ONLY,
    NightRefusal.MAY_NOT_STOP,
    NightRefusal.MAY_NOT_CANCEL,
}


class _HasBegun(Exception):
    """The lobby's Leave was pressed, and the game has begun meanwhile."""


def _or_point_the_way(command: _Command) -> _Command:
    """Make a command link to the person's own game or night, if they have no part in what is here."""

    @wraps(command)
    async def run(request: Request) -> None:
        try:
            await command(request)
        except Refused as refused:
            if refused.reason not in _NOT_THEIRS or not whereabouts.is_in_the_wrong_place(request):
                raise
            await request.reply.tell(whereabouts.signpost(request))

    return run


@_or_point_the_way
async def repost(request: Request) -> None:
    if meant := whereabouts.night_meant(request):
        await night.repost(request, meant)
        return
    table = table_here(request)
    if request.user_id not in table.state.taking_part and not request.moderator:
        raise Refused(RequestRefusal.PLAYERS_ONLY)
    if table.state.is_invitation:
        await request.say(
            request.t("The game begins when you press **Show my card**, or type `/pstro daily`.")
        )
        return
    if request.venue.in_dm and table.state.phase is not Phase.PLAYING:
        await request.say(request.t("The table comes when you press **Ready** on your card."))
        return
    finding.require_usable_channel(request, table)
    await finding.show_or_refuse(request, table, anew=True)
    await request.say(request.t("Here is the table again, at the bottom of the channel."))


@unlimited
async def leave_lobby(request: Request, game_id: int) -> None:
    def leave_unless_begun(draft: TableDraft, user_id: int) -> None:
        draft.seat(user_id)
        if draft.state.phase is not Phase.LOBBY:
            raise _HasBegun
        ending.leave(draft, user_id)

    table = unfinished_table(request, game_id)
    try:
        await click_at_table(request, game_id, leave_unless_begun)
    except _HasBegun:
        await request.reply.tell(_cost_of_leaving(request, table.state))


@unlimited
@_or_point_the_way
async def leave(request: Request) -> None:
    if meant := whereabouts.night_meant(request):
        await (announcing.leave if meant.state.yet_to_be_seen else night.leave)(request, meant)
    else:
        await _leave_game(request, table_here(request), accepts_cost=False)


@unlimited
async def confirm_leaving(request: Request, game_id: int, accepts_cost: int) -> None:
    await _leave_game(request, unfinished_table(request, game_id), accepts_cost=bool(accepts_cost))


async def _leave_game(request: Request, table: Table, *, accepts_cost: bool) -> None:
    """Leave, or ask first if that costs more than the person has agreed to."""
    async with table.change() as draft:
        seat = draft.seat(request.user_id)
        if agreed := accepts_cost or not draft.state.leaving_costs:
            ending.leave(draft, request.user_id)
    state, t = draft.state, request.t
    if not agreed:
        await request.reply.replace_or_tell(_cost_of_leaving(request, state))
    elif state.game is None:
        await request.conclude(t("You have left this game."))
    else:
        screens = screens_of(state.kind, night_of(table))
        farewell = screens.farewell(table_view(state), seat, t)
        await request.reply.replace_or_tell(answers.signpost(farewell, *screens.way_on(t)))


def _cost_of_leaving(request: Request, state: TableState) -> Screen:
    t = request.t
    if own_question := screens_of(state.kind).leave_question:
        question = t(own_question)
    elif not state.counts:
        question = t("The game has begun. Leave it? That costs nothing yet.")
    elif state.seat_of(request.user_id) in state.excused:
        question = t("Leave this game? You never saw your card, so your stats and rating stay as they are.")
    elif state.moves_ratings:
        question = t("Leave this game? It counts as a loss, and your rating will fall.")
    else:
        question = t("Leave this game? It counts as a loss.")
    confirm = buttons.CONFIRM_LEAVE(state.id, int(state.leaving_costs))
    return answers.confirmation(question, t("Leave the game"), confirm, t)


@_or_point_the_way
async def ask_to_stop(request: Request) -> None:
    if meant := whereabouts.night_meant(request):
        await night.ask_to_stop(request, meant)
        return
    table, t = table_here(request), request.t
    state = table.state
    if state.asked_to_score and request.user_id in state.taking_part:
        question = t("End this game now, and score it as it stands? It counts like any other game.")
        await request.ask(question, t("Score the game"), buttons.AGREE_TO_SCORE(state.id))
        return
    ending.stop(draft := table.draft(), request.user_id, moderator=request.moderator)
    question = t(screens_of(state.kind).stop_question)
    if any(user_id != request.user_id for user_id in state.taking_part):
        question = t("Stop this game for everyone? There will be no result.")
    if not draft.state.over:
        question += " " + t("Everyone who is playing must agree, each with `/pstro stop`.")
    if cost := _cost_of_stopping(state, request.user_id):
        question += f" {t(cost)}"
    await request.ask(question, t("Stop the game"), buttons.STOP(state.id))


def _cost_of_stopping(state: TableState, user_id: int) -> str | None:
    """Give the warning that stopping can be a loss for this person, if it can.

    It does not tell who is ahead, and stays true if play goes on before they confirm.
    """
    seat = state.seat_of(user_id)
    if seat is None or seat in state.excused or state.game is None or len(state.players) < 2:
        return None
    if not state.counts:
        return N_("Once you have all had a turn, stopping while you are behind can count as a loss.")
    if state.rated:
        return N_("If you are behind someone who is away, it counts as a loss for you.")
    return N_("If you are behind, it counts as a loss for you.")


@one_at_a_time
async def stop(request: Request, game_id: int) -> None:
    table, t = unfinished_table(request, game_id), request.t
    async with table.change() as draft:
        ending.stop(draft, request.user_id, moderator=request.moderator)
    outcome = t("This game was stopped.")
    if not table.state.over:
        outcome = t("Noted. The game stops if the others use `/pstro stop`, or are gone, within two minutes.")
    await request.conclude(outcome)


async def agree_to_score(request: Request, game_id: int) -> None:
    table, t = unfinished_table(request, game_id), request.t
    async with table.change() as draft:
        ending.agree_to_score(draft, request.user_id)
    waiting = t("Noted. The game is scored if the others use `/pstro stop` within two minutes.")
    await request.conclude(t("This game is scored as it stands.") if table.state.over else waiting)
