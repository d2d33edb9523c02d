"""The hourglass, the moves, and a player's private card and board."""

from collections.abc import Callable

from bot.actions.access import unlimited
from bot.actions.finding import click_at_table, running_table
from bot.actions.request import Request
from bot.game import moves
from bot.game.moves import Move, Refusal, Refused
from bot.game.pieces import Token
from bot.screens.answers import RequestRefusal
from bot.screens.messages import Kind, MessageKey
from bot.table import play
from bot.table.change import Change


@unlimited
async def ready(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: play.ready(change, request.user_id))


@unlimited
async def flip(request: Request, game_id: int, slot: int) -> None:
    await _take_turn(request, game_id, lambda seat: moves.Flip(seat, slot))


@unlimited
async def place(request: Request, game_id: int, stamp: int, field: int) -> None:
    await _take_turn(request, game_id, lambda seat: moves.Place(seat, field), stamp)


@unlimited
async def declare(request: Request, game_id: int, stamp: int, colour: Token) -> None:
    await _take_turn(request, game_id, lambda seat: moves.Declare(seat, colour), stamp)


@unlimited
async def exchange(request: Request, game_id: int, stamp: int) -> None:
    await _take_turn(request, game_id, moves.Exchange, stamp)


@unlimited
async def keep(request: Request, game_id: int, stamp: int) -> None:
    await _take_turn(request, game_id, moves.Keep, stamp)


@unlimited
async def skip(request: Request, game_id: int, stamp: int) -> None:
    await _take_turn(request, game_id, moves.Pass, stamp)


async def _take_turn(
    request: Request, game_id: int, move: Callable[[int], Move], stamp: int | None = None
) -> None:
    await click_at_table(
        request, game_id, lambda change: play.take_turn(change, request.user_id, move, stamp)
    )


@unlimited
async def fill_field(request: Request, game_id: int, field: int) -> None:
    table = running_table(request, game_id)
    messages, seat = request.app.messages(table), table.draft().seat(request.user_id)
    await table.change(lambda change: play.fill_field(change, request.user_id, field))
    if not request.venue.in_dm:
        messages.adopt_clicked(MessageKey(Kind.BOARD, seat), request.reply, request.language)
    await messages.redraw_clicked(request.reply)


async def show_card(request: Request, game_id: int) -> None:
    await _show_privately(request, game_id, Kind.CARD, play.studying_seat)


async def show_board(request: Request, game_id: int) -> None:
    def playing_seat(change: Change, user_id: int) -> int:
        if change.state.game is None or change.state.cards_visible(change.now):
            raise Refused(Refusal.STILL_STUDYING)
        return change.seat(user_id)

    await _show_privately(request, game_id, Kind.BOARD, playing_seat)


async def _show_privately(
    request: Request, game_id: int, kind: Kind, seat: Callable[[Change, int], int]
) -> None:
    table = running_table(request, game_id)
    key = MessageKey(kind, seat(table.draft(), request.user_id))
    if not await request.app.messages(table).introduce(key, request.reply, request.language):
        seat(table.draft(), request.user_id)  # the hourglass may have ended meanwhile
        raise Refused(RequestRefusal.TRY_AGAIN)
