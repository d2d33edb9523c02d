"""The table that a request is about, and whether its channel can be played in."""

from bot.actions.gate import Declined
from bot.actions.request import Request
from bot.delivery.failures import Cause
from bot.game.moves import Refusal, Refused
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.table import play
from bot.table.change import Change, Edit
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table


def table_here(request: Request) -> Table:
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table is None:
        raise Refused(TableRefusal.NO_GAME_HERE)
    return table


def unfinished_table(request: Request, game_id: int) -> Table:
    table = request.app.tables.get(game_id)
    if table is None or not (request.venue.in_dm or table.state.venue == request.venue):
        raise Refused(Refusal.GAME_OVER)
    if table.state.over:
        request.app.messages(table).try_again()  # its result may be waiting for a permission
        raise Refused(Refusal.GAME_OVER)
    return table


async def running_table(request: Request, game_id: int) -> Table:
    table = unfinished_table(request, game_id)
    if table.state.paused:
        require_usable_channel(request, table)
        if cause := await request.app.messages(table).until_shown():
            raise why_not_shown(request, cause)
        raise Refused(RequestRefusal.WAS_PAUSED)  # what was clicked may be out of date
    return table


async def finished_game(request: Request, game_id: int) -> TableState:
    """A game in a DM follows its player, who may ask for its result on a server."""
    state = await request.app.games.load_finished(game_id)
    own = state and state.venue.in_dm and state.seat_of(request.user_id) is not None
    if state is None or not (own or state.venue == request.venue):
        raise Refused(Refusal.GAME_OVER)
    return state


def require_usable_channel(request: Request, table: Table | None = None) -> None:
    """A game that has begun can do without pictures."""
    channel, t = request.channel, request.t
    if channel.invite_link:
        raise Declined(
            t(
                "This server has my commands, but I am not in it. Someone who manages it can add me: {link}",
                link=f"<{channel.invite_link}>",
            )
        )
    if missing := [name for name in channel.missing if not (table and name == "attach_files")]:
        paused = f"{t('The game is paused.')} " if table and table.state.paused else ""
        raise Declined(paused + answers.missing_permissions(missing, t))
    if channel.locked:
        raise Refused(RequestRefusal.THREAD_LOCKED)


def why_not_shown(request: Request, cause: Cause) -> Refused:
    if cause is Cause.OUTAGE:
        return Refused(RequestRefusal.DISCORD_FAILING)
    if cause is Cause.TOO_MANY_THREADS:
        return Refused(RequestRefusal.TOO_MANY_THREADS)
    return Refused(
        RequestRefusal.NOT_IN_THREAD if request.channel.private_thread else RequestRefusal.CANNOT_POST
    )


def unless_away(request: Request, edit: Edit) -> Edit:
    """H13: any button brings back a player who is away, and does no more than that."""

    def come_back_or_edit(change: Change) -> None:
        if play.is_away(change.state, request.user_id):
            play.come_back(change, request.user_id)
        else:
            edit(change)

    return come_back_or_edit


async def click_at_table(request: Request, game_id: int, edit: Edit) -> None:
    """A button of the table itself, which is redrawn in the response."""
    table = await running_table(request, game_id)
    messages, clicked = request.app.messages(table), request.reply.message_id
    if request.venue != table.state.venue or clicked is None:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    if messages.is_old_copy(clicked):
        edit(table.draft())  # this may know a more telling reason
        raise Refused(RequestRefusal.OLD_COPY)
    await table.change(unless_away(request, edit))
    await messages.redraw_clicked(request.reply)
