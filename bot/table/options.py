"""The options of a game, which its starter and the server choose. They are stored."""

from dataclasses import asdict, dataclass, replace

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.locales.languages import ENGLISH, Language


@dataclass(frozen=True, slots=True)
class Options:
    variant: Variant = Variant.HARD
    hourglass: int = 100
    turn_timer: int = 60
    language: Language = ENGLISH
    coordinates: bool = False
    level: Level | None = None  # None: the lobby offers every level
    thread: bool = False  # whether a thread of its own was asked for


@dataclass(frozen=True, slots=True)
class Choices:
    """The options that someone has given, to a command or as a server's defaults. None is no choice."""

    variant: Variant | None = None
    hourglass: int | None = None
    turn_timer: int | None = None
    language: Language | None = None
    coordinates: bool | None = None
    level: Level | None = None
    thread: bool | None = None

    def over(self, options: Options) -> Options:
        """Lay these choices over other options, which fill the gaps."""
        return replace(options, **{name: value for name, value in asdict(self).items() if value is not None})
