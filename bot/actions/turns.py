"""The hourglass, the moves, and a player's private card and board."""

from collections.abc import Callable

from bot.actions.finding import click_at_table, running_table, unless_away
from bot.actions.gate import unlimited
from bot.actions.request import Request
from bot.game import moves
from bot.game.moves import Move, Refusal, Refused
from bot.game.pieces import Token
from bot.screens.answers import RequestRefusal
from bot.screens.messages import Kind, MessageKey
from bot.table import play
from bot.table.change import Change, Edit
from bot.table.table import Table


@unlimited
async def ready(request: Request, game_id: int) -> None:
    table = await running_table(request, game_id)
    messages, seat = request.app.messages(table), play.studying_seat(table.draft(), request.user_id)
    if _is_private(request, table):
        await table.change(lambda change: play.ready(change, request.user_id, on_card=True))
        await messages.redraw_clicked(request.reply)
    elif messages.reporter.has_shown_card(seat):
        await click_at_table(request, game_id, lambda change: play.ready(change, request.user_id))
    else:  # or they would play blind
        await show_card(request, game_id)


@unlimited
async def come_back(request: Request, game_id: int) -> None:
    await click_at_table(request, game_id, lambda change: play.come_back(change, request.user_id))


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
    table = await running_table(request, game_id)
    await _click_on_board(request, table, lambda change: play.place_from_hand(change, request.user_id, field))


@unlimited
async def multi(request: Request, game_id: int, field: int | None = None) -> None:
    """The first press asks for a field, and the second names it."""

    def edit(change: Change) -> None:
        if field is None:
            play.aim_multi(change, request.user_id, True)
        else:
            play.place_multi(change, request.user_id, field)

    await _click_on_either_board(request, game_id, edit)


@unlimited
async def cancel_multi(request: Request, game_id: int) -> None:
    await _click_on_either_board(
        request, game_id, lambda change: play.aim_multi(change, request.user_id, False)
    )


async def _click_on_either_board(request: Request, game_id: int, edit: Edit) -> None:
    def as_the_mover(change: Change) -> None:
        if change.seat(request.user_id) != change.game.active:  # the panel shows the mover's board
            raise Refused(Refusal.NOT_YOUR_TURN)
        edit(change)

    table = await running_table(request, game_id)
    await (
        _click_on_board(request, table, edit)
        if _is_private(request, table)
        else click_at_table(request, game_id, as_the_mover)
    )


async def _click_on_board(request: Request, table: Table, edit: Edit) -> None:
    messages, seat = request.app.messages(table), table.draft().seat(request.user_id)
    await table.change(unless_away(request, edit))
    if request.venue == table.state.venue:
        messages.adopt_clicked(MessageKey(Kind.BOARD, seat), request.reply, request.language)
    await messages.redraw_clicked(request.reply)


def _is_private(request: Request, table: Table) -> bool:
    """Whether the clicked message is the player's own card or board."""
    key = request.app.messages(table).ledger.key_of(request.reply.message_id)
    return (
        request.on_private_message
        or request.venue != table.state.venue
        or (key is not None and key.kind is Kind.DM)
    )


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
    table = await running_table(request, game_id)
    if play.is_away(table.state, request.user_id):
        await table.change(unless_away(request, lambda _: None))
    key = MessageKey(kind, seat(table.draft(), request.user_id))
    if not await request.app.messages(table).introduce(key, request.reply, request.language):
        seat(table.draft(), request.user_id)  # the hourglass may have ended meanwhile
        raise Refused(RequestRefusal.TRY_AGAIN)
