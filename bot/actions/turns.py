"""The hourglass, the moves, and a player's private card and board."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from bot.actions.finding import PlayerEdit, change_unless_away, click_at_table, unpaused_table
from bot.actions.gate import costs, unlimited
from bot.actions.request import Request
from bot.game import moves
from bot.game.moves import Refusal, Refused
from bot.game.pieces import Token
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import Ts
from bot.screens.messages import MessageKey, MessageKind
from bot.table import play
from bot.table.draft import TableDraft
from bot.table.table import Table

T = TypeVar("T")


@unlimited
async def ready(request: Request, game_id: int) -> None:
    """Say that a player is ready.

    Older releases posted Ready in the channel too. Whoever presses that without a card is shown theirs.
    """
    table = await unpaused_table(request, game_id)
    seat = play.studying_seat(table.draft(), request.user_id)
    if _is_own_card_or_board(request, table):
        async with table.change() as draft:
            play.ready(draft, request.user_id, on_card=True)
        await request.app.display.of(table).answer_click(request.reply)
    elif seat in table.report.cards_seen:
        await click_at_table(request, game_id, play.ready)
    else:
        request.throttle()
        await show_card(request, game_id)


@unlimited
async def come_back(request: Request, game_id: int) -> None:
    table = await unpaused_table(request, game_id)
    if _is_own_card_or_board(request, table):
        await _click_on_board(request, table, play.come_back)
    else:
        await click_at_table(request, game_id, play.come_back)


@unlimited
async def tap_idle_field(request: Request, game_id: int, _field: int) -> None:
    """Take a tap on a field that cannot be used. Like any button, it brings back a player who is away."""
    await change_unless_away(request, await unpaused_table(request, game_id), TableDraft.seat)
    await request.reply.acknowledge()


@unlimited
async def flip(request: Request, game_id: int, slot: int) -> None:
    await click_at_table(request, game_id, play.take_turn, lambda seat: moves.Flip(seat, slot), None)


@unlimited
async def place(request: Request, game_id: int, step: int, field: int) -> None:
    await click_at_table(request, game_id, play.take_turn, lambda seat: moves.Place(seat, field), step)


@unlimited
async def declare(request: Request, game_id: int, step: int, colour: Token) -> None:
    await click_at_table(request, game_id, play.take_turn, lambda seat: moves.Declare(seat, colour), step)


@unlimited
async def exchange(request: Request, game_id: int, step: int) -> None:
    await click_at_table(request, game_id, play.take_turn, moves.Exchange, step)


@unlimited
async def keep(request: Request, game_id: int, step: int) -> None:
    await click_at_table(request, game_id, play.take_turn, moves.Keep, step)


@unlimited
async def skip(request: Request, game_id: int, step: int) -> None:
    await click_at_table(request, game_id, play.take_turn, moves.Pass, step)


@unlimited
async def fill_field(request: Request, game_id: int, field: int) -> None:
    """Put the token in hand on a field of the player's private board."""
    table = await unpaused_table(request, game_id)
    await _click_on_board(request, table, play.place_from_hand, field)


@costs(2)  # for its Cancel too, which must never be refused
async def aim_multi(request: Request, game_id: int) -> None:
    await _click_on_either_board(request, game_id, play.aim_multi, True)


@unlimited
async def cancel_multi(request: Request, game_id: int) -> None:
    await _click_on_either_board(request, game_id, play.aim_multi, False)


@unlimited
async def place_multi(request: Request, game_id: int, field: int) -> None:
    await _click_on_either_board(request, game_id, play.place_multi, field)


async def _click_on_either_board(request: Request, game_id: int, edit: PlayerEdit[T], argument: T) -> None:
    """Make the edit for a click on the player's private board, or on the mover's board in the panel."""

    def as_the_mover(draft: TableDraft, user_id: int) -> None:
        if draft.seat(user_id) != draft.game.active:
            raise Refused(Refusal.NOT_YOUR_TURN)
        edit(draft, user_id, argument)

    table = await unpaused_table(request, game_id)
    if _is_own_card_or_board(request, table):
        await _click_on_board(request, table, edit, argument)
    else:
        await click_at_table(request, game_id, as_the_mover)


async def _click_on_board(request: Request, table: Table, edit: PlayerEdit[*Ts], *arguments: *Ts) -> None:
    board = MessageKey(MessageKind.BOARD, table.draft().seat(request.user_id)), request.language
    await change_unless_away(request, table, edit, *arguments)
    in_channel = request.venue == table.state.venue
    await request.app.display.of(table).answer_click(request.reply, board if in_channel else None)


def _is_own_card_or_board(request: Request, table: Table) -> bool:
    """Say whether the clicked message is the player's own card or board."""
    if request.on_ephemeral_message or request.venue != table.state.venue:
        return True
    clicked = request.reply.message_id
    return clicked is not None and request.app.display.of(table).identify(clicked) is MessageKind.DM


async def show_card(request: Request, game_id: int) -> None:
    await _show_privately(request, game_id, MessageKind.CARD, play.studying_seat)


async def show_board(request: Request, game_id: int) -> None:
    def playing_seat(draft: TableDraft, user_id: int) -> int:
        if draft.state.game is None or draft.state.cards_visible(draft.now):
            raise Refused(Refusal.STILL_STUDYING)
        return draft.seat(user_id)

    await _show_privately(request, game_id, MessageKind.BOARD, playing_seat)


async def _show_privately(
    request: Request, game_id: int, kind: MessageKind, seat: Callable[[TableDraft, int], int]
) -> None:
    """Answer with the player's card or board. `seat` finds their seat, and refuses at the wrong time."""
    table = await unpaused_table(request, game_id)
    if play.is_away(table.state, request.user_id):
        with suppress(Refused):  # another click has just brought them back
            async with table.change() as draft:
                play.come_back(draft, request.user_id)
    key = MessageKey(kind, seat(table.draft(), request.user_id))
    if not await request.app.display.of(table).answer_with(key, request.reply, request.language):
        seat(table.draft(), request.user_id)  # the hourglass may have ended meanwhile
        raise Refused(RequestRefusal.TRY_AGAIN)
