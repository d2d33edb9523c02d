"""Builds the public view of a table, and each player's own card."""

from bot.game.rulings import RULINGS
from bot.game.view import own_card, public_view
from bot.table.events import Happening
from bot.table.phases import Phase, Reminder
from bot.table.state import TableState
from bot.table.view import OwnCards, TableView


def table_view(state: TableState, clock_skew: float = 0) -> TableView:
    """Build the public view. `clock_skew` turns the bot's steady time into the time of day."""
    game, timed = state.game, state.phase is Phase.PLAYING and not (state.paused or state.kind.untimed_wait)
    return TableView(
        state.id,
        state.kind.without_secrets(),
        state.players,
        state.host_seat,
        state.phase,
        public_view(game) if game else None,
        tuple(event for event in state.events if event.what is not Happening.WANTS_TO_STOP),
        state.step_number,
        None if state.cards_vanish is None else state.cards_vanish + clock_skew,
        state.deadline + clock_skew if timed and state.present else None,
        RULINGS[game.rulings].quiet_rounds_to_end - game.quiet_rounds + 1 if game else 0,
        state.reminder is Reminder.SHOWN,
        not state.present,
        state.closing,
        state.stopped_by,
        tuple(state.voters),
        state.asked_to_score,
        tuple(state.forfeits),
        state.excused,
        game if state.phase is Phase.FINISHED else None,
    )


def own_cards(state: TableState, now: float) -> OwnCards:
    """Give each seat's card if its player may see it now, and otherwise None."""
    game = state.game if state.phase is Phase.PLAYING or state.cards_visible(now) else None
    return tuple([own_card(game, seat) if game else None for seat in range(len(state.players))])
