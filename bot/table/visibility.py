"""The one place that decides who sees what of a table."""

from bot.game.view import own_card, public_view
from bot.table.phases import Phase, Reminder
from bot.table.state import TableState
from bot.table.view import OwnCards, TableView


def table_view(state: TableState) -> TableView:
    return TableView(
        state.id,
        state.venue,
        state.options,
        state.players,
        state.host,
        state.phase,
        public_view(state.game) if state.game else None,
        state.events,
        state.stamp,
        state.deadline if state.phase is Phase.HOURGLASS else None,
        state.reminder is Reminder.SHOWN,
        state.closing,
        state.game if state.phase is Phase.FINISHED else None,
    )


def own_cards(state: TableState, now: float) -> OwnCards:
    game, seats = state.game, range(len(state.players))
    return tuple(own_card(game, seat) if game and state.cards_visible(now) else None for seat in seats)
