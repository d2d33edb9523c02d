"""Which messages a table should have at this moment. Each place for a message is a *spot*."""

from enum import StrEnum
from functools import partial
from typing import NamedTuple

from bot.game.view import own_card, public_view
from bot.locales import voice
from bot.screens import lobby, panel, private, result, words
from bot.screens.parts import Screen
from bot.screens.pool import pool, pool_parts
from bot.table.state import Language, Nudge, Phase, TableState


class Kind(StrEnum):
    """Stored in ledgers, so not to be renamed."""

    LOBBY = "lobby"
    POOL = "pool"  # numbered by part
    PANEL = "panel"
    RESULT = "result"
    NUDGE = "nudge"  # by turn
    DM = "dm"  # by seat: the card, and later the board
    CARD = "card"  # by seat: the private copy in the channel
    BOARD = "board"  # likewise
    OLD = "old"  # a message that is only left to be deleted


class Spot(NamedTuple):
    kind: Kind
    number: int = 0


LOBBY, PANEL, RESULT = Spot(Kind.LOBBY), Spot(Kind.PANEL), Spot(Kind.RESULT)
TABLE_KINDS = frozenset({Kind.LOBBY, Kind.POOL, Kind.PANEL, Kind.RESULT})

# A screen is given only what it shows, so one whose arguments are unchanged need not be rendered again.
Layout = dict[Spot, partial[Screen]]


def layout(state: TableState, cards_visible: bool, bot_id: int, asked_for: dict[Spot, Language]) -> Layout:
    """The table's messages come first, in the order in which they stand in the channel.

    `asked_for` holds the private copies that players have opened, each with its reader's language.
    """
    t, game = voice(state.options.language), state.game
    if game is None:
        return {LOBBY: partial(lobby.closed if state.over else lobby.lobby, state, t)}
    view, coordinates, over = public_view(game), state.options.coordinates, state.over
    spots: Layout = {}
    if game.turn:
        for part, slots in enumerate(pool_parts(len(game.pool))):
            lying = view.pool[slots.start : slots.stop]
            picked = [slot for slot in view.misses + view.matches if slot in slots]
            spots[Spot(Kind.POOL, part)] = partial(pool, state.id, slots, lying, picked, coordinates, over)
    if state.phase is Phase.FINISHED:
        spots[RESULT] = partial(result.result, state, t)
    elif state.phase is Phase.CLOSED:
        spots[PANEL if game.turn else LOBBY] = partial(lobby.closed, state, t)
    elif state.phase is Phase.PLAYING:
        spots[PANEL] = partial(panel.panel, state, view, bot_id, t)
        to_move = state.players[game.active].user_id
        if state.nudge is Nudge.SHOWN and to_move:
            spots[Spot(Kind.NUDGE, game.turn)] = partial(panel.nudge, state, to_move, t)
    else:
        spots[LOBBY] = partial(lobby.hourglass, state, t)

    dms = {Spot(Kind.DM, seat): player.language for seat, player in enumerate(state.players)}
    for spot, language in (dms | asked_for).items():
        if state.players[spot.number].user_id is None:
            continue
        secret = own_card(game, spot.number) if cards_visible else None
        seat, reader = view.seats[spot.number], voice(language)
        url = words.channel_url(state) if spot.kind is Kind.DM else None
        if secret and spot.kind is not Kind.BOARD:
            spots[spot] = partial(private.card, secret, url, reader)
        elif spot.kind is not Kind.CARD:
            spots[spot] = partial(private.board, state.id, seat, coordinates, over, url, reader)
    return spots
