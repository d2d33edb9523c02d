"""A draft of a table's next state, thrown away if a step is refused.

What can be done to it is in lobby.py, play.py and ending.py.
"""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from bot.game.moves import Move, Refusal, Refused
from bot.game.state import Game
from bot.table.events import Event
from bot.table.phases import Closing, Phase
from bot.table.refusals import TableRefusal
from bot.table.state import TableState


class Change:
    def __init__(self, state: TableState, now: float, system_rng: Random) -> None:
        self.state = state
        self.now = now
        self.moves: list[Move] = []
        self._events: list[Event] = []
        self._system_rng = system_rng

    @property
    def game(self) -> Game:
        if self.state.game is None:
            raise Refused(Refusal.NOT_NOW)
        return self.state.game

    def rng(self, occasion: str) -> Random:
        return self.state.setup.luck.generator(self._system_rng, occasion)

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def set_player(self, seat: int, **changes: Any) -> None:
        players = list(self.state.players)
        players[seat] = replace(players[seat], **changes)
        self.set(players=tuple(players))

    def announce(self, event: Event) -> None:
        self._events.append(event)
        self.set(events=tuple(self._events))

    def close(self, closing: Closing) -> None:
        if not self.state.over:
            self.set(phase=Phase.CLOSED, closing=closing)

    def require_open(self) -> None:
        if self.state.over:
            raise Refused(Refusal.GAME_OVER)

    def seat(self, user_id: int) -> int:
        """The seat of someone who is still at this table."""
        self.require_open()
        seat = self.state.seat_of(user_id)
        if seat is None:
            raise Refused(TableRefusal.NOT_SEATED)
        if self.state.game and self.state.game.seats[seat].left:
            raise Refused(Refusal.HAS_LEFT)
        return seat


Edit = Callable[[Change], object]
