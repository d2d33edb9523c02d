"""What screens are given of a table. Like a game's view, it is built from what is allowed."""

from dataclasses import dataclass

from bot.game.pieces import Card
from bot.game.state import Game
from bot.game.view import View
from bot.table.events import Event
from bot.table.phases import Closing, Phase
from bot.table.players import Player
from bot.table.setup import DailyTry, NightTable, Options, Run, Stakes, Venue


@dataclass(frozen=True, slots=True)
class TableView:
    """What anyone in the channel may know."""

    id: int
    venue: Venue
    options: Options
    players: tuple[Player, ...]
    host: int | None  # a seat
    phase: Phase
    game: View | None
    events: tuple[Event, ...]
    stamp: int
    cards_vanish: float | None
    reminding: bool
    waiting: bool  # for someone to come back
    closing: Closing | None
    stopped_by: int | None
    run: Run | None
    night: NightTable | None
    revealed: Game | None  # the whole game, once it is finished
    stakes: Stakes = Stakes.SERVER
    daily: DailyTry | None = None


# By seat: the card that its own player may see at this moment.
OwnCards = tuple[Card | None, ...]
