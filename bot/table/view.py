"""What screens are given of a table. Like a game's view, it is built from what is allowed."""

from dataclasses import dataclass

from bot.engine.venue import Venue
from bot.game.pieces import Card
from bot.game.state import Game
from bot.game.view import View
from bot.table.events import Event
from bot.table.kinds import GameKind
from bot.table.options import Options
from bot.table.phases import Closing, Phase
from bot.table.players import Player


@dataclass(frozen=True, slots=True)
class TableView:
    """What anyone in the channel may know."""

    id: int
    kind: GameKind  # without its secrets
    players: tuple[Player, ...]
    host_seat: int | None
    phase: Phase
    game: View | None
    events: tuple[Event, ...]
    step_number: int
    cards_vanish: float | None  # as a time of day
    turn_ends: float | None  # likewise, while a turn timer runs
    quiet_rounds_left: int  # counting this one, before a game in which nothing is placed is scored (H12)
    reminding: bool
    waiting: bool  # for someone to come back
    closing: Closing | None
    stopped_by: int | None
    voters: tuple[int, ...]  # the seats that ask to end the game
    asked_to_score: bool  # they ask for it to be scored as it stands
    forfeits: tuple[int, ...]  # seats
    excused: tuple[int, ...]  # seats
    revealed: Game | None  # the whole game, once it is finished

    @property
    def venue(self) -> Venue:
        return self.kind.venue

    @property
    def options(self) -> Options:
        return self.kind.options


# By seat: the card that its own player may see at this moment.
OwnCards = tuple[Card | None, ...]
