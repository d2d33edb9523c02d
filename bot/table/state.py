"""All that is known about one table, secrets included.

This is the stored snapshot. A new field needs a default; any other change needs an upgrade in
bot/storage/formats.py.
"""

from dataclasses import dataclass

from bot.computer.memory import Memory
from bot.engine.state import State
from bot.engine.venue import Venue
from bot.game.state import Game
from bot.table.events import Event
from bot.table.kinds import GameKind
from bot.table.options import Options
from bot.table.phases import Closing, Phase, Reminder
from bot.table.players import Computer, Person, Player


@dataclass(frozen=True, slots=True)
class TableState(State):
    kind: GameKind
    players: tuple[Player, ...]
    deadline: float  # of the lobby, the cards, the turn, or the wait
    phase: Phase = Phase.LOBBY
    game: Game | None = None
    memories: tuple[Memory | None, ...] = ()  # by seat, for the computers
    events: tuple[Event, ...] = ()  # of the last change that had any
    moves: int = 0  # the length of the move log
    step_number: int = 0  # counts steps of play; panel buttons carry it
    reminder: Reminder = Reminder.PENDING
    paused: bool = False
    closing: Closing | None = None
    opened_at: float | None = None
    host_acted_at: float = 0
    removed: tuple[int, ...] = ()  # user ids that may not rejoin the lobby
    dealt_at: float | None = None
    cards_vanish: float | None = None  # the time printed on the cards for when they vanish
    cards_unseen: bool = False  # until a card is known to have been sent
    first_round_over: bool = False
    excused: tuple[int, ...] = ()  # seats with no record of it: left before it counted, or played blind
    stop_votes: tuple[tuple[int, float], ...] = ()  # seats, and when each asked
    votes_are_to_score: bool = False  # they ask to score it as it stands, and not to end it with no result
    stopped_by: int | None = None  # a user id, unless everyone agreed
    stopped_behind: tuple[int, ...] = ()  # seats that had it closed while behind someone who had no say

    @property
    def options(self) -> Options:
        return self.kind.options

    @property
    def venue(self) -> Venue:
        return self.kind.venue

    @property
    def over(self) -> bool:
        return self.phase.over

    @property
    def status(self) -> str:
        if self.closing:
            return f"closed ({self.closing})"
        return self.phase + f", {len(self.players)} players" * bool(self.game) + ", paused" * self.paused

    @property
    def taking_part(self) -> set[int]:
        return {person.user_id for person in self.people.values()}

    @property
    def people(self) -> dict[int, Person]:
        """The people who are still at the table, by seat."""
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
    def leavers(self) -> list[int]:
        """The seats of those who have left the game."""
        return [number for number, seat in enumerate(self.game.seats if self.game else ()) if seat.left]

    @property
    def voters(self) -> list[int]:
        """The seats of the people at the table who ask to end the game."""
        return [seat for seat, _ in self.stop_votes if seat in self.people]

    @property
    def asked_to_score(self) -> bool:
        return self.votes_are_to_score and bool(self.voters)

    @property
    def forfeits(self) -> list[int]:
        """The seats of the people for whom a game that closed with no result is a loss all the same (H15)."""
        if self.phase is not Phase.CLOSED or self.closing is Closing.RESTORED or not self.counts:
            return []
        return [
            seat
            for seat, player in enumerate(self.players)
            if isinstance(player, Person)
            and seat not in self.excused
            and seat in (*self.leavers, *self.stopped_behind)
        ]

    @property
    def counts(self) -> bool:
        """Whether everyone has had a turn, after which the game counts (H15)."""
        # Older snapshots have only their number of turns to go by.
        turn = self.game.turn if self.game else 0
        return self.kind.can_count and (self.first_round_over or turn > len(self.players))

    @property
    def leaving_costs(self) -> bool:
        return self.counts or (self.kind.one_try and not self.cards_unseen)

    @property
    def is_invitation(self) -> bool:
        """Whether it is in a DM and waits for its player to come, with no card dealt."""
        return self.venue.in_dm and self.phase is Phase.LOBBY

    @property
    def rated(self) -> bool:
        """Whether it is played for ratings (H15)."""
        helped = self.game is not None and any(seat.helped for seat in self.game.seats)
        with_computers = any(isinstance(player, Computer) for player in self.players)
        return self.kind.rated and not helped and not with_computers

    @property
    def moves_ratings(self) -> bool:
        """Whether it is rated, and has two seats to compare."""
        return self.rated and len(self.players) - len(self.excused) > 1

    @property
    def host_seat(self) -> int | None:
        """The host's seat: that of the person who has sat longest."""
        return next(iter(self.people), None)

    @property
    def user_ids(self) -> set[int]:
        """The user ids of everyone whom the state names."""
        seated = (player.user_id for player in self.players if isinstance(player, Person))
        winners = self.kind.series.wins if self.kind.series else ()
        return {each for each in (*seated, *winners, *self.removed, self.stopped_by) if each and each > 0}

    def seat_of(self, user_id: int) -> int | None:
        for seat, player in enumerate(self.players):
            if isinstance(player, Person) and player.user_id == user_id:
                return seat
        return None

    def cards_visible(self, now: float) -> bool:
        # The clock decides, so that cards go on time even if the hourglass's end cannot be saved.
        return self.phase in (Phase.DEALING, Phase.HOURGLASS) and (
            now < self.deadline or self.kind.card_waits
        )
