"""All that is known about one table, secrets included.

This is the stored snapshot. A new field needs a default; any other change needs an upgrade in
bot/storage/formats.py.
"""

from dataclasses import dataclass

from bot.computer.memory import Memory
from bot.game.state import Game
from bot.table.events import Event
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Person, Player
from bot.table.setup import Options, Setup, Venue


@dataclass(frozen=True, slots=True)
class TableState:
    id: int
    setup: Setup
    players: tuple[Player, ...]
    deadline: float  # of the lobby, the hourglass, the turn or the pause
    phase: Phase = Phase.LOBBY
    game: Game | None = None
    memories: tuple[Memory | None, ...] = ()  # by seat, for the computers
    events: tuple[Event, ...] = ()  # of the last change that had any
    revision: int = 0  # counts commits
    moves: int = 0  # the length of the move log
    stamp: int = 0  # counts steps of play; panel buttons carry it
    reminder: Reminder = Reminder.PENDING
    paused: bool = False
    closing: Closing | None = None

    @property
    def options(self) -> Options:
        return self.setup.options

    @property
    def venue(self) -> Venue:
        return self.setup.venue

    @property
    def over(self) -> bool:
        return self.phase.over

    @property
    def people(self) -> dict[int, Person]:
        """Those who are still at the table, by seat."""
        return {
            seat: player
            for seat, player in enumerate(self.players)
            if isinstance(player, Person) and not (self.game and self.game.seats[seat].left)
        }

    @property
    def host(self) -> int | None:
        """The seat of the person who has sat longest."""
        return next(iter(self.people), None)

    @property
    def user_ids(self) -> set[int]:
        """Everyone whom the snapshot names."""
        return {player.user_id for player in self.players if isinstance(player, Person)}

    def seat_of(self, user_id: int) -> int | None:
        for seat, player in enumerate(self.players):
            if isinstance(player, Person) and player.user_id == user_id:
                return seat
        return None

    def cards_visible(self, now: float) -> bool:
        # The clock decides, so that cards go on time even if the hourglass's end cannot be saved.
        return self.phase is Phase.DEALING or (self.phase is Phase.HOURGLASS and now < self.deadline)
