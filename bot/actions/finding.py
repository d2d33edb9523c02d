"""The table that a request is about, and whether its channel can be played in."""

from bot.actions.access import Declined
from bot.actions.request import Request
from bot.game.moves import Refusal, Refused
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.table.change import Edit
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table


def table_here(request: Request) -> Table:
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table is None:
        raise Refused(TableRefusal.NO_GAME_HERE)
    return table


def open_table(request: Request, game_id: int) -> Table:
    table = request.app.tables.get(game_id)
    if table is None or not (request.venue.in_dm or table.state.venue == request.venue):
        raise Refused(Refusal.GAME_OVER)
    if table.state.over:
        request.app.messages(table).try_again()  # its result may be waiting for a permission
        raise Refused(Refusal.GAME_OVER)
    return table


def running_table(request: Request, game_id: int) -> Table:
    table = open_table(request, game_id)
    if table.state.paused:
        require_usable_channel(request, paused=True)
        request.app.messages(table).try_again()
        raise Refused(RequestRefusal.WAS_PAUSED)  # what was clicked may be out of date
    return table


async def finished_game(request: Request, game_id: int) -> TableState:
    state = await request.app.games.load_finished(game_id)
    if state is None or state.venue != request.venue:
        raise Refused(Refusal.GAME_OVER)
    return state


def require_usable_channel(request: Request, *, paused: bool = False) -> None:
    channel = request.channel
    if channel.missing:
        raise Declined(answers.missing_permissions(channel.missing, request.t, paused=paused))
    if channel.locked:
        raise Refused(RequestRefusal.THREAD_LOCKED)


async def click_at_table(request: Request, game_id: int, edit: Edit) -> None:
    """A button of the table itself, which is redrawn in the response."""
    table = running_table(request, game_id)
    messages, clicked = request.app.messages(table), request.reply.message_id
    if request.venue != table.state.venue or clicked is None:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    if messages.is_old_copy(clicked):
        edit(table.draft())  # this may know a more telling reason
        raise Refused(RequestRefusal.OLD_COPY)
    await table.change(edit)
    await messages.redraw_clicked(request.reply)
