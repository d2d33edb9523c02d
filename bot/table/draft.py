"""A draft of a table's next state. The edits that work on it are in lobby.py, play.py and ending.py."""

from dataclasses import replace
from random import Random

from bot.engine.state import Draft
from bot.game.moves import Move, Refusal, Refused
from bot.game.state import Game
from bot.table.events import Event
from bot.table.phases import Closing, Phase
from bot.table.players import Person
from bot.table.refusals import TableRefusal
from bot.table.state import TableState


class TableDraft(Draft[TableState]):
    """Holds the state in the making, and the moves that are to be logged with it."""

    def __init__(self, state: TableState, now: float, rng: Random) -> None:
        super().__init__(state, now, rng)
        self.moves: list[Move] = []
        self._events: list[Event] = []

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise Refused(Refusal.NOT_NOW)
        return self.state.game

    def rng_for(self, occasion: str) -> Random:
        return self.state.kind.rng_for(occasion, self.rng)

    def put_person(self, seat: int, person: Person) -> None:
        players = self.state.players
        self.state = replace(self.state, players=(*players[:seat], person, *players[seat + 1 :]))

    def announce(self, event: Event) -> None:
        """Add to the news of this change, which replaces that of the last."""
        self.state = replace(self.state, events=self.add_news([event]))

    def add_news(self, events: list[Event]) -> tuple[Event, ...]:
        """Add to the news of this change, and give all of it for the caller to put in the state."""
        self._events += events
        return tuple(self._events)

    def close(self, closing: Closing) -> None:
        """End the game with no result, unless it is already over."""
        if not self.state.over:
            self.state = replace(self.state, phase=Phase.CLOSED, closing=closing)

    def require_open(self) -> None:
        if self.state.over:
            raise Refused(Refusal.GAME_OVER)

    def seat(self, user_id: int) -> int:
        """Find this person's seat. Raises `Refused` unless they are still in a game that goes on."""
        self.require_open()
        seat = self.state.seat_of(user_id)
        if seat is None:
            raise Refused(TableRefusal.NOT_SEATED)
        if self.state.game and self.state.game.seats[seat].left:
            raise Refused(Refusal.HAS_LEFT)
        return seat
