"""Which messages a table should have at this moment, and which screen each shows."""

from functools import partial

from bot.game.view import View
from bot.locales import voice
from bot.screens import lobby, panel, private, result, words
from bot.screens.messages import LOBBY, PANEL, RESULT, Kind, Layout, MessageKey
from bot.screens.pool import pool, pool_parts
from bot.table.phases import Closing, Phase
from bot.table.players import Person
from bot.table.setup import Language
from bot.table.view import OwnCards, TableView


def table_layout(view: TableView, cards: OwnCards, bot_id: int, opened: dict[MessageKey, Language]) -> Layout:
    """`opened` holds the private copies that players have asked for, each with its reader's language."""
    news = LOBBY if view.closing is Closing.UNREADABLE else RESULT
    layout = Layout(view.venue.channel_id, final=view.phase.over, news=news)
    if view.game is None:
        layout.screens[LOBBY] = partial(
            lobby.closed if view.phase.over else lobby.lobby, view, voice(view.options.language)
        )
    else:
        _add_table(layout, view, view.game, bot_id)
        _add_private(layout, view, view.game, cards, opened)
    return layout


def _add_table(layout: Layout, view: TableView, game: View, bot_id: int) -> None:
    t, screens = voice(view.options.language), layout.screens
    if game.turn:
        for part, slots in enumerate(pool_parts(len(game.pool))):
            lying = game.pool[slots.start : slots.stop]
            picked = [slot for slot in game.misses + game.matches if slot in slots]
            screens[MessageKey(Kind.POOL, part)] = partial(
                pool, view.id, slots, lying, picked, view.options.coordinates, view.phase.over
            )
    if view.revealed:
        screens[RESULT] = partial(result.result, view, view.revealed, t)
    elif view.phase is Phase.CLOSED:
        screens[PANEL if game.turn else LOBBY] = partial(lobby.closed, view, t)
    elif view.phase is Phase.PLAYING:
        screens[PANEL] = partial(panel.panel, view, bot_id, t)
        mover = view.players[game.active]
        if view.reminding and isinstance(mover, Person):
            screens[MessageKey(Kind.REMINDER, game.turn)] = partial(panel.reminder, view, mover.user_id, t)
    else:
        screens[LOBBY] = partial(lobby.hourglass, view, t)


def _add_private(
    layout: Layout, view: TableView, game: View, cards: OwnCards, opened: dict[MessageKey, Language]
) -> None:
    people = {seat: player for seat, player in enumerate(view.players) if isinstance(player, Person)}
    layout.recipients = {MessageKey(Kind.DM, seat): person for seat, person in people.items()}
    dms = {key: person.language for key, person in layout.recipients.items()}
    for key, language in (dms | opened).items():
        if key.number not in people:
            continue
        card, t = cards[key.number], voice(language)
        url = words.channel_url(view.venue) if key.kind is Kind.DM else None
        if card and key.kind is not Kind.BOARD:
            layout.screens[key] = partial(private.card, card, url, t)
            layout.secrets.add(key)
        elif key.kind is not Kind.CARD:
            layout.screens[key] = partial(
                private.board,
                view.id,
                game.seats[key.number],
                view.options.coordinates,
                view.phase.over,
                url,
                t,
            )
