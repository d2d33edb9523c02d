"""The kinds of game. Each is one type that owns its pace, what it counts for, and how it is dealt and rolled.

A kind is stored with its game, under its `name`. Its screens have one entry in bot/screens/kinds.py.
"""

from dataclasses import dataclass, field, replace
from datetime import date
from random import Random
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Discriminator

from bot.engine.venue import Dm, ServerChannel
from bot.game import chance, moves
from bot.game.moves import Move
from bot.game.pieces import Variant
from bot.game.state import Game
from bot.locales.languages import Language
from bot.table import lesson
from bot.table.options import Options
from bot.table.series import Series
from bot.table.solo_score import Placing, SoloScore


@dataclass(frozen=True, slots=True)
class BaseKind:
    """What holds for an ordinary game on a server. Each kind overrides what differs."""

    untimed_wait: ClassVar[int | None] = None  # seconds that it waits for a turn, in place of a turn timer
    can_count: ClassVar[bool] = True  # it goes into the stats, and leaving it is a loss (H15)
    rated: ClassVar[bool] = True  # unless a seat is a computer or helped (H15)
    one_try: ClassVar[bool] = False  # showing the card uses it up, so it waits until its player is there
    card_waits: ClassVar[bool] = False  # there is no hourglass: the card stays until Ready
    calls_players: ClassVar[bool] = False  # it begins by itself, so whoever has no DM is called to it
    stop_needs_all_votes: ClassVar[bool] = False  # even before the game counts
    gives_way: ClassVar[bool] = False  # it is stopped when its player asks for another kind

    @property
    def series(self) -> Series | None:
        """The games that led to this one, if it is a rematch."""
        return None

    def without_secrets(self) -> Self:
        """Give the copy that screens may have."""
        return self

    def rng_for(self, occasion: str, system: Random) -> Random:
        """Give the source of chance for one occasion, such as the deal or a turn's dice."""
        return system

    def deal(self, players: int, variant: Variant, rng: Random) -> Game:
        return chance.deal(players, variant, rng)

    def open_turn(self, game: Game, rng: Random) -> Move:
        """Give the move that starts a turn, which is usually the roll of the dice (H4)."""
        return moves.Roll(chance.roll(rng))

    def before_flip(self, game: Game, slot: int) -> tuple[Self, Game] | None:
        """Let a kind rig the pool before a flip. Give the new kind and game, or None for no change."""
        return None


@dataclass(frozen=True, slots=True)
class ServerGame(BaseKind):
    """A game with a lobby, which anyone in its channel can join."""

    venue: ServerChannel
    options: Options
    series: Series | None = None
    rematch_of: int | None = None  # a game's id
    name: Literal["server"] = "server"


@dataclass(frozen=True, slots=True)
class NightGame(BaseKind):
    """The game at one table of one round of a night."""

    venue: ServerChannel
    options: Options
    night: int
    round: int
    table: int
    standings_url: str  # read it through `night_url`
    name: Literal["night"] = "night"

    stop_needs_all_votes = True
    calls_players = True

    @property
    def night_url(self) -> str:
        """The link to the night's channel. Older games store one to a message, which dies when that moves."""
        return "/".join(self.standings_url.split("/")[:6])


@dataclass(frozen=True, slots=True)
class DmKind(BaseKind):
    """The base of the kinds that are played in a DM, where nobody else is kept waiting."""

    venue: Dm

    rated = False
    untimed_wait = 24 * 3600


@dataclass(frozen=True, slots=True)
class PrivateGame(DmKind):
    """A game against computers, which goes into the player's own stats."""

    options: Options
    series: Series | None = None
    name: Literal["private"] = "private"


@dataclass(frozen=True, slots=True)
class SoloKind(DmKind):
    """The base of the one-player kinds. Leaving one closes it with no result, so its deal stays secret."""

    language: Language
    coordinates: bool

    can_count = False
    variant: ClassVar[Variant] = Variant.HARD
    hourglass: ClassVar[int] = Options().hourglass

    @property
    def options(self) -> Options:
        return Options(self.variant, self.hourglass, language=self.language, coordinates=self.coordinates)

    def deal(self, players: int, variant: Variant, rng: Random) -> Game:
        return chance.deal_for_one(variant, rng)


@dataclass(frozen=True, slots=True)
class DailyDeal(SoloKind):
    """One person's try at the deal that everyone gets on a day (H16)."""

    seed: str = field(repr=False)
    day: date  # on which the try began
    streak: int  # with this try, if it is played to its end
    computer: SoloScore  # the hard one's, on the same deal
    origin: ServerChannel | None  # where it was asked for, unless in the DM
    name: Literal["daily"] = "daily"
    placing: Placing | None = None  # the store works it out, in the commit that ends the game

    one_try = True

    def without_secrets(self) -> Self:
        return replace(self, seed="")

    def rng_for(self, occasion: str, system: Random) -> Random:
        # A generator for each occasion, so that a turn's dice do not depend on what was played before.
        return Random(f"{self.seed}:{occasion}")


@dataclass(frozen=True, slots=True)
class Lesson(SoloKind):
    """The guided first game, whose card, dice and flips follow the script in lesson.py."""

    shown: tuple[int, ...] = ()  # slots, whose tokens the script may no longer move
    name: Literal["lesson"] = "lesson"

    gives_way = True
    card_waits = True
    variant = Variant.EASY
    hourglass = 60  # for the real game that it offers at its end

    def deal(self, players: int, variant: Variant, rng: Random) -> Game:
        return lesson.deal(rng)

    def open_turn(self, game: Game, rng: Random) -> Move:
        return moves.Roll(lesson.dice(game)) if game.turn <= lesson.LAST_TURN else moves.CutShort()

    def before_flip(self, game: Game, slot: int) -> tuple[Self, Game]:
        return replace(self, shown=(*self.shown, slot)), lesson.before_flip(game, slot, self.shown)


GameKind = Annotated[ServerGame | NightGame | PrivateGame | DailyDeal | Lesson, Discriminator("name")]
