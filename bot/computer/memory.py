"""A computer's lossy memory of what it has seen. It is stored in snapshots, so fields may not be renamed."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import log
from random import Random

from bot.game.pieces import Card, Token
from bot.game.view import View


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
class Faculty:
    """How well one kind of thing is remembered."""

    notices: float  # the chance that it is remembered at all
    half_life: float  # in turns


POOL_FACULTY = {Level.EASY: Faculty(0.3, 5), Level.NORMAL: Faculty(0.6, 12), Level.HARD: Faculty(0.98, 120)}
CARD_FACULTY = {Level.EASY: Faculty(0.6, 70), Level.NORMAL: Faculty(0.85, 160), Level.HARD: Faculty(1.0, 900)}


@dataclass(frozen=True, slots=True)
class Trace:
    """One remembered token."""

    place: int  # a slot of the pool or a field of the card
    token: Token
    fades: int  # the turn on which it is forgotten


@dataclass(frozen=True, slots=True)
class Memory:
    card: tuple[Trace, ...] = ()
    pool: tuple[Trace, ...] = ()


def study(card: Card, level: Level, rng: Random) -> Memory:
    traces = (_trace(field, colour, 0, CARD_FACULTY[level], rng) for field, colour in enumerate(card))
    return Memory(card=tuple(trace for trace in traces if trace))


def watch(memory: Memory, before: View, after: View, level: Level, rng: Random) -> Memory:
    """Try to remember each token that has just been covered. One that lies face up needs no memory."""
    for slot, token in enumerate(before.pool):
        if isinstance(token, Token) and after.pool[slot] is not token:
            trace = _trace(slot, token, after.turn, POOL_FACULTY[level], rng)
            if trace:
                others = [old for old in memory.pool if old.place != slot and old.fades > after.turn]
                same = [old for old in memory.pool if old.place == slot]
                memory = replace(memory, pool=(*others, max([trace, *same], key=lambda each: each.fades)))
    return memory


def recall(traces: tuple[Trace, ...], turn: int) -> dict[int, Token]:
    return {trace.place: trace.token for trace in traces if trace.fades > turn}


def _trace(place: int, token: Token, turn: int, faculty: Faculty, rng: Random) -> Trace | None:
    if rng.random() >= faculty.notices:
        return None
    return Trace(place, token, turn + 1 + int(rng.expovariate(log(2) / faculty.half_life)))
