"""Where a game's deal, its dice and its computers' whims come from. It is stored, and it is secret."""

from dataclasses import dataclass, field
from random import Random
from typing import Annotated, Literal

from pydantic import Discriminator


@dataclass(frozen=True, slots=True)
class SystemLuck:
    kind: Literal["system"] = "system"

    def generator(self, system: Random, occasion: str) -> Random:
        return system


@dataclass(frozen=True, slots=True)
class SeededLuck:
    """Each occasion has a generator of its own, so a turn's dice do not depend on what was played before."""

    seed: str = field(repr=False)
    kind: Literal["seeded"] = "seeded"

    def generator(self, system: Random, occasion: str) -> Random:
        return Random(f"{self.seed}:{occasion}")


@dataclass(frozen=True, slots=True)
class ScriptedLuck:
    """The lesson's: bot/table/lesson.py decides the card, the dice and what each flip shows."""

    shown: tuple[int, ...] = ()  # slots, whose tokens the script may no longer move
    kind: Literal["scripted"] = "scripted"

    def generator(self, system: Random, occasion: str) -> Random:
        return system


LuckSource = Annotated[SystemLuck | SeededLuck | ScriptedLuck, Discriminator("kind")]
