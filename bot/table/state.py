"""All that is known about one table, secrets included.

This is the stored snapshot. A new field needs a default; any other change needs an upgrade in
bot/storage/formats.py.
"""

from dataclasses import dataclass

from bot.computer.memory import Memory
from bot.game.state import Game
from bot.table.events import Event
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer, Person, Player
from bot.table.setup import Options, Setup, Stakes, Venue


@dataclass(frozen=True, slots=True)
class TableState:
    id: int
    setup: Setup
    players: tuple[Player, ...]
    deadline: float  # of the lobby, the cards, the turn, or the wait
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
    opened_at: float | None = None
    host_acted_at: float = 0
    removed: tuple[int, ...] = ()  # user ids that may not rejoin the lobby
    dealt_at: float | None = None
    cards_vanish: float | None = None  # the time that the cards show
    first_round_over: bool = False
    excused: tuple[int, ...] = ()  # seats that were left before the game counted
    stop_votes: tuple[tuple[int, float], ...] = ()  # seats, and when each asked
    stopped_by: int | None = None  # a user id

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
    def present(self) -> list[int]:
        """The seats of the people who are not away."""
        return [seat for seat in self.people if not (self.game and self.game.seats[seat].away)]

    @property
    def counts(self) -> bool:
        """H15. Older snapshots have only their number of turns to go by."""
        if self.setup.stakes.for_one:
            return False  # a game for one that is left has no result, and so shows none of its secrets
        return self.first_round_over or (self.game is not None and self.game.turn > len(self.players))

    @property
    def leaving_costs(self) -> bool:
        return self.counts or self.setup.daily is not None

    @property
    def rated(self) -> bool:
        """H15."""
        helped = self.game is not None and any(seat.helped for seat in self.game.seats)
        with_computers = any(isinstance(player, Computer) for player in self.players)
        return self.setup.stakes is Stakes.SERVER and not helped and not with_computers

    @property
    def host(self) -> int | None:
        """The seat of the person who has sat longest."""
        return next(iter(self.people), None)

    @property
    def user_ids(self) -> set[int]:
        """Everyone whom the snapshot names."""
        seated = (player.user_id for player in self.players if isinstance(player, Person))
        winners = self.setup.run.wins if self.setup.run else ()
        return {each for each in (*seated, *winners, *self.removed, self.stopped_by) if each and each > 0}

    def seat_of(self, user_id: int) -> int | None:
        for seat, player in enumerate(self.players):
            if isinstance(player, Person) and player.user_id == user_id:
                return seat
        return None

    def cards_visible(self, now: float) -> bool:
        # The clock decides, so that cards go on time even if the hourglass's end cannot be saved.
        return self.phase in (Phase.DEALING, Phase.HOURGLASS) and now < self.deadline
