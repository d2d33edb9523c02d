"""Bringing a table or a night back into sight, leaving it and stopping it."""

from bot.actions import night
from bot.actions.finding import (
    click_at_table,
    require_usable_channel,
    table_here,
    unfinished_table,
    why_not_shown,
)
from bot.actions.gate import unlimited
from bot.actions.request import Request
from bot.game.moves import Refused
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.parts import Screen, custom_id
from bot.table import ending
from bot.table.change import Change
from bot.table.phases import Phase
from bot.table.state import TableState


class _AskFirst(Exception):
    """Leaving would cost more than the person has agreed to."""


async def repost(request: Request) -> None:
    if meant := night.night_meant(request):
        await night.repost(request, meant)
        return
    table = table_here(request)
    messages = request.app.messages(table)
    if table.state.seat_of(request.user_id) not in table.state.people and not request.moderator:
        raise Refused(RequestRefusal.PLAYERS_ONLY)
    if request.venue.in_dm and table.state.phase is not Phase.PLAYING:
        await request.say(request.t("The table comes when you press **Ready** on your card."))
        return
    require_usable_channel(request, table)
    if messages.just_reposted:
        raise Refused(RequestRefusal.JUST_REPOSTED)
    if cause := await messages.repost():
        raise why_not_shown(request, cause)
    await request.say(request.t("Here is the table again, at the bottom of the channel."))


@unlimited
async def leave_lobby(request: Request, game_id: int) -> None:
    def leave_unless_begun(change: Change) -> None:
        change.seat(request.user_id)
        if change.state.phase is not Phase.LOBBY:
            raise _AskFirst
        ending.leave(change, request.user_id)

    table = unfinished_table(request, game_id)
    try:
        await click_at_table(request, game_id, leave_unless_begun)
    except _AskFirst:
        await request.reply.tell(_cost_of_leaving(request, table.state))


@unlimited
async def leave(request: Request, game_id: int | None = None, accepts_a_loss: int = 0) -> None:
    """The command, and with a game's id the button that confirms it."""

    def leave_if_agreed(change: Change) -> None:
        change.seat(request.user_id)
        if change.state.leaving_costs and not accepts_a_loss:
            raise _AskFirst
        ending.leave(change, request.user_id)

    if game_id is None and (meant := night.night_meant(request)):
        await night.leave(request, meant)
        return
    table = table_here(request) if game_id is None else unfinished_table(request, game_id)
    try:
        await table.change(leave_if_agreed)
    except _AskFirst:
        await request.reply.turn_page(_cost_of_leaving(request, table.state))
    else:
        await request.conclude(request.t("You have left this game."))


def _cost_of_leaving(request: Request, state: TableState) -> Screen:
    t = request.t
    if state.setup.daily:
        question = t("Leave the daily deal? That uses up your try.")
    elif not state.counts:
        question = t("The game has begun. Leave it? That costs nothing yet.")
    elif state.rated:
        question = t("Leave this game? It counts as a loss, and your rating will fall.")
    else:
        question = t("Leave this game? It counts as a loss.")
    return answers.confirmation(
        question,
        t("Leave the game"),
        custom_id(state.id, "quit", int(state.leaving_costs)),
        t,
    )


@unlimited
async def ask_to_stop(request: Request) -> None:
    if meant := night.night_meant(request):
        await night.ask_to_stop(request, meant)
        return
    table, t = table_here(request), request.t
    ending.stop(draft := table.draft(), request.user_id, moderator=request.moderator)
    question = t("Stop this game for everyone? There will be no result.")
    if table.state.setup.daily:
        question = t("Stop the daily deal? That uses up your try.")
    if not draft.state.over:
        question += " " + t("Everyone who is playing must agree, each with `/pstro stop`.")
    await request.reply.tell(
        answers.confirmation(question, t("Stop the game"), custom_id(table.state.id, "stop"), t)
    )


async def stop(request: Request, game_id: int) -> None:
    table, t = unfinished_table(request, game_id), request.t
    await table.change(lambda change: ending.stop(change, request.user_id, moderator=request.moderator))
    outcome = t("This game was stopped.")
    if not table.state.over:
        outcome = t("Noted. The game stops if the others use `/pstro stop` within two minutes.")
    await request.conclude(outcome)
