"""The lobby's buttons."""

from bot.actions.finding import click_at_table, unfinished_table
from bot.actions.gate import unlimited
from bot.actions.request import Request
from bot.computer.memory import Level
from bot.screens import words
from bot.screens.lobby import whom_to_remove
from bot.table import lobby
from bot.table.change import Change


async def join(request: Request, game_id: int) -> None:
    async with request.one_at_a_time():
        await click_at_table(request, game_id, lambda change: _take_seat(request, change))


async def ask_for_help(request: Request, game_id: int) -> None:
    def seat_with_help(change: Change) -> None:
        if change.state.seat_of(request.user_id) is None:
            _take_seat(request, change)
        lobby.set_help(change, request.user_id, True)

    async with request.one_at_a_time():
        await click_at_table(request, game_id, seat_with_help)


async def do_without_help(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.set_help(change, request.user_id, False))


def _take_seat(request: Request, change: Change) -> None:
    lobby.join(change, request.person)
    request.app.tables.require_room_for(request.user_id)


async def add_computer(request: Request, game_id: int, level: Level) -> None:
    await click_at_table(request, game_id, lambda change: lobby.add_computer(change, request.user_id, level))


@unlimited
async def remove_computer(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.remove_computer(change, request.user_id))


async def remove_person(request: Request, game_id: int, user_id: int | None = None) -> None:
    table, t = unfinished_table(request, game_id), request.t
    if user_id is None:
        await request.reply.tell(whom_to_remove(game_id, lobby.removable(table.draft(), request.user_id), t))
        return
    await table.change(lambda change: lobby.remove_person(change, request.user_id, user_id))
    await request.conclude(t("{player} is removed.", player=words.mention(user_id)))


@unlimited
async def begin(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: lobby.begin(change, request.user_id))
