"""Finds the table that a request is about, and checks that its channel can be played in."""

from collections.abc import Callable

from bot.actions.request import RefusedWithText, Request
from bot.delivery.failures import Cause
from bot.engine.running import AnyRunning
from bot.game.moves import Refusal, Refused
from bot.game.state import Game
from bot.locales import N_
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import Ts
from bot.screens.messages import MessageKind
from bot.table import play
from bot.table.draft import TableDraft
from bot.table.refusals import TableRefusal
from bot.table.state import TableState
from bot.table.table import Table

# An edit that a person asks for. It is given the draft, their user id, and any other arguments.
PlayerEdit = Callable[[TableDraft, int, *Ts], object]


def table_here(request: Request) -> Table:
    table = request.app.tables.in_channel(request.venue.channel_id)
    if table is None:
        raise Refused(TableRefusal.NO_GAME_HERE)
    return table


def unfinished_table(request: Request, game_id: int) -> Table:
    """Find the game that a button names, if it goes on and the button is in its channel or in a DM."""
    table = request.app.tables.get(game_id)
    if table is None or not (request.venue.in_dm or table.state.venue == request.venue):
        raise Refused(Refusal.GAME_OVER)
    if table.state.over:
        request.app.display.of(table).retry()  # its result may be waiting for a permission
        raise Refused(Refusal.GAME_OVER)
    return table


async def unpaused_table(request: Request, game_id: int) -> Table:
    """Find an unfinished game. If it is paused, try to resume it and refuse this click."""
    table = unfinished_table(request, game_id)
    if table.state.paused:
        require_usable_channel(request, table)
        await show_or_refuse(request, table)
        raise Refused(RequestRefusal.WAS_PAUSED)  # what was clicked may be out of date
    return table


async def finished_game(request: Request, game_id: int) -> TableState:
    """Load a finished game of this channel, or one of the person's own in their DM, from anywhere."""
    state = await request.app.games.load_finished(game_id)
    own = state and state.venue.in_dm and state.seat_of(request.user_id) is not None
    if state is None or not (own or state.venue == request.venue):
        raise Refused(Refusal.GAME_OVER)
    return state


async def played_game(request: Request, game_id: int) -> tuple[TableState, Game, int]:
    """Load a finished game in which the person played, with its last position and their seat."""
    state = await finished_game(request, game_id)
    seat = state.seat_of(request.user_id)
    if seat is None or state.game is None:
        raise Refused(RequestRefusal.DID_NOT_PLAY)
    return state, state.game, seat


def require_bot_in_server(request: Request) -> None:
    if link := request.channel.invite_link:
        invite = N_(
            "This server has my commands, but I am not in it. Someone who manages it can add me: {link}"
        )
        raise RefusedWithText(request.t(invite, link=f"<{link}>"))


def require_usable_channel(request: Request, table: Table | None = None) -> None:
    """Refuse, with the cause, if the bot cannot post here. An existing table can do without pictures."""
    channel, t = request.channel, request.t
    require_bot_in_server(request)
    if missing := [name for name in channel.missing if not (table and name == "attach_files")]:
        paused = f"{t('The game is paused.')} " if table and table.state.paused else ""
        raise RefusedWithText(paused + answers.missing_permissions(missing, t))
    if channel.locked:
        raise Refused(RequestRefusal.THREAD_LOCKED)


async def show_or_refuse(request: Request, running: AnyRunning, *, anew: bool = False) -> None:
    """Wait for a game's or a night's messages to be shown, and refuse with the cause if they are not."""
    if cause := await request.app.display.of(running).show(anew=anew):
        raise why_not_shown(request, cause)


def why_not_shown(request: Request, cause: Cause) -> Refused:
    if cause is Cause.OUTAGE:
        return Refused(RequestRefusal.DISCORD_FAILING)
    if cause is Cause.TOO_MANY_THREADS:
        return Refused(RequestRefusal.TOO_MANY_THREADS)
    if cause is Cause.TOO_FAST:
        return Refused(RequestRefusal.THREADS_TOO_FAST)
    outside = request.channel.private_thread
    return Refused(RequestRefusal.NOT_IN_THREAD if outside else RequestRefusal.CANNOT_POST)


async def change_unless_away(request: Request, table: Table, edit: PlayerEdit[*Ts], *arguments: *Ts) -> None:
    """Make a player's edit. If they are away, their click only brings them back (H13)."""
    async with table.change() as draft:
        if play.is_away(draft.state, request.user_id):
            play.come_back(draft, request.user_id)
        else:
            edit(draft, request.user_id, *arguments)


async def click_at_table(request: Request, game_id: int, edit: PlayerEdit[*Ts], *arguments: *Ts) -> None:
    """Make the edit for a click on a main message, and redraw that message in the response."""
    table = await unpaused_table(request, game_id)
    messages, clicked = request.app.display.of(table), request.reply.message_id
    if request.venue != table.state.venue or clicked is None:
        raise Refused(RequestRefusal.UNKNOWN_BUTTON)
    if messages.identify(clicked) is MessageKind.OLD:
        edit(table.draft(), request.user_id, *arguments)  # this may raise a more telling refusal
        raise Refused(RequestRefusal.OLD_COPY)
    await change_unless_away(request, table, edit, *arguments)
    await messages.answer_click(request.reply)
