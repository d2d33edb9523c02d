"""Every button's custom_id. Screens draw them from here and cogs bind them to actions, and mypy checks both.

Messages outlive releases, so a shape that was ever posted must stay.
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from operator import call
from typing import Any, Generic, TypeVar, TypeVarTuple, cast, overload

from bot.computer.memory import Level
from bot.game.pieces import Token

Ts = TypeVarTuple("Ts")
A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
Parser = Callable[[str], A]


class ButtonId(Generic[*Ts]):
    """The shape of a custom_id, `pstro:<game>:<verb>[:…]`, with a `{}` and a type for each argument."""

    @overload
    def __init__(self: "ButtonId[()]", shape: str, /) -> None: ...
    @overload
    def __init__(self: "ButtonId[A]", shape: str, a: Parser[A], /) -> None: ...
    @overload
    def __init__(self: "ButtonId[A, B]", shape: str, a: Parser[A], b: Parser[B], /) -> None: ...
    @overload
    def __init__(
        self: "ButtonId[A, B, C]", shape: str, a: Parser[A], b: Parser[B], c: Parser[C], /
    ) -> None: ...
    def __init__(self, shape: str, /, *parsers: Parser[Any]) -> None:
        self._shape, self._words, self._parsers = f"pstro:{shape}", shape.split(":"), parsers
        self.verb = self._words[1]

    def __call__(self, *arguments: *Ts) -> str:
        return self._shape.format(*arguments)

    def read(self, words: Sequence[str]) -> tuple[*Ts]:
        """Read the arguments from the words after `pstro`. Raises `ValueError` if they have another shape."""
        pairs = list(zip(self._words, words, strict=True))
        if any(ours not in ("{}", theirs) for ours, theirs in pairs[1:]):  # the game's word is not compared
            raise ValueError
        given = (theirs for ours, theirs in pairs if ours == "{}")
        return cast("tuple[*Ts]", tuple(map(call, self._parsers, given)))


class ReplayButton(StrEnum):
    """A button of Replay. It keeps apart the custom_ids of buttons that lead to the same step."""

    FIRST = "first"
    BACK = "back"
    NEXT = "next"
    LAST = "last"
    MISTAKE = "mistake"
    SKIP = "skip"


class Ranking(StrEnum):
    """A board of /pstro leaderboard."""

    RATING = "rating"
    TODAY = "today"
    MONTH = "month"


# The first argument is the game's id, unless the shape has 0 there.
JOIN = ButtonId("{}:join", int)
LEAVE_LOBBY = ButtonId("{}:leave", int)
BEGIN = ButtonId("{}:begin", int)
ADD_COMPUTER = ButtonId("{}:computer:{}", int, Level)
REMOVE_COMPUTER = ButtonId("{}:dismiss", int)
HELP = ButtonId("{}:helper", int)
NO_HELP = ButtonId("{}:nohelp", int)
MORE = ButtonId("{}:more", int)
ASK_WHOM_TO_REMOVE = ButtonId("{}:kick", int)
REMOVE_PERSON = ButtonId("{}:kick:{}", int, int)  # a user id

SHOW_CARD = ButtonId("{}:card", int)
READY = ButtonId("{}:ready", int)
FLIP = ButtonId("{}:flip:{}", int, int)  # a slot
SHOW_BOARD = ButtonId("{}:board", int)
FILL_FIELD = ButtonId("{}:field:{}", int, int)
LOOK = ButtonId("{}:look:{}", int, int)  # a field of the panel that cannot be used now
AIM_MULTI = ButtonId("{}:multi", int)
PLACE_MULTI = ButtonId("{}:multi:{}", int, int)  # a field
CANCEL_MULTI = ButtonId("{}:cancel", int)
COME_BACK = ButtonId("{}:back", int)

# The second argument of these is the number of the step that they were drawn for.
PLACE = ButtonId("{}:place:{}:{}", int, int, int)  # a field
DECLARE = ButtonId("{}:declare:{}:{}", int, int, Token)
EXCHANGE = ButtonId("{}:exchange:{}", int, int)
KEEP = ButtonId("{}:keep:{}", int, int)
PASS = ButtonId("{}:pass:{}", int, int)

CONFIRM_LEAVE = ButtonId("{}:quit:{}", int, int)  # 1 if the person was told that it costs them something
STOP = ButtonId("{}:stop", int)
AGREE_TO_SCORE = ButtonId("{}:agree", int)
REMATCH = ButtonId("{}:rematch", int)
REVIEW = ButtonId("{}:review", int)
REPLAY = ButtonId("{}:replay", int)
REPLAY_STEP = ButtonId("{}:replay:{}:{}", int, int, ReplayButton)
SHARE = ButtonId("{}:share", int)

DAILY = ButtonId("0:daily")
FORGET = ButtonId("0:forget")
PRIVACY = ButtonId("0:privacy")
RULES = ButtonId("0:rules:{}", int)  # a page
LEADERBOARD = ButtonId("0:leaderboard:{}", int)  # a page of the ratings
RANKING = ButtonId("0:ranking:{}:{}", Ranking, int)  # a page
MORNING_OFF = ButtonId("0:morning:off")

# The first argument of these is the night's id.
NIGHT_JOIN = ButtonId("0:night:{}:join", int)
NIGHT_LEAVE = ButtonId("0:night:{}:leave", int)
NIGHT_BEGIN = ButtonId("0:night:{}:begin", int)
NIGHT_NEXT = ButtonId("0:night:{}:next", int)
NIGHT_SCORE = ButtonId("0:night:{}:score:{}", int, int)  # a round
NIGHT_STOP = ButtonId("0:night:{}:stop", int)
NIGHT_REMIND = ButtonId("0:night:{}:remind", int)
NIGHT_CANCEL = ButtonId("0:night:{}:cancel", int)
