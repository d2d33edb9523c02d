"""The lobby's buttons."""

from bot.actions.finding import PlayerEdit, click_at_table, unfinished_table
from bot.actions.gate import one_at_a_time, unlimited
from bot.actions.request import Request
from bot.computer.memory import Level
from bot.delivery.crowding import Want
from bot.screens import words
from bot.screens.buttons import Ts
from bot.screens.lobby import more_choices, whom_to_remove
from bot.table import lobby
from bot.table.draft import TableDraft
from bot.table.visibility import table_view


@one_at_a_time
async def join(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, _take_seat, request)


@one_at_a_time
async def ask_for_help(request: Request, game_id: int) -> None:
    def seat_with_help(draft: TableDraft, user_id: int) -> None:
        if draft.state.seat_of(user_id) is None:
            _take_seat(draft, user_id, request)
        lobby.set_help(draft, user_id, True)

    await click_at_table(request, game_id, seat_with_help)


async def do_without_help(request: Request, game_id: int) -> None:
    await _click_in_lobby_or_more(request, game_id, lobby.set_help, False)


def _take_seat(draft: TableDraft, _user_id: int, request: Request) -> None:
    lobby.join(draft, request.person)
    request.require_room_for_a_game()


async def add_computer(request: Request, game_id: int, level: Level) -> None:
    await _click_in_lobby_or_more(request, game_id, lobby.add_computer, level)


async def remove_computer(request: Request, game_id: int) -> None:
    await _click_in_lobby_or_more(request, game_id, lobby.remove_computer)


async def show_more(request: Request, game_id: int) -> None:
    draft = unfinished_table(request, game_id).draft()
    lobby.require_lobby(draft)
    await request.reply.tell(more_choices(table_view(draft.state), request.user_id, request.t))


async def _click_in_lobby_or_more(
    request: Request, game_id: int, edit: PlayerEdit[*Ts], *arguments: *Ts
) -> None:
    """Make the edit for a button of the lobby or of its private More, and redraw whichever was clicked."""
    if not request.on_ephemeral_message:
        await click_at_table(request, game_id, edit, *arguments)
        return
    async with unfinished_table(request, game_id).change() as draft:
        edit(draft, request.user_id, *arguments)
    await request.reply.update(more_choices(table_view(draft.state), request.user_id, request.t))


async def ask_whom_to_remove(request: Request, game_id: int) -> None:
    removable = lobby.removable(unfinished_table(request, game_id).draft(), request.user_id)
    await request.reply.tell(whom_to_remove(game_id, removable, request.t))


async def remove_person(request: Request, game_id: int, user_id: int) -> None:
    async with unfinished_table(request, game_id).change() as draft:
        lobby.remove_person(draft, request.user_id, user_id)
    await request.conclude(request.t("{player} is removed.", player=words.mention(user_id)))


@unlimited
async def begin(request: Request, game_id: int) -> None:
    def deal_unless_busy(draft: TableDraft, user_id: int) -> None:
        lobby.begin(draft, user_id)
        request.refuse_if_busy(Want.DEAL)

    await click_at_table(request, game_id, deal_unless_busy)
