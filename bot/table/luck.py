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


LuckSource = Annotated[SystemLuck | SeededLuck, Discriminator("kind")]
