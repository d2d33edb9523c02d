"""Who sits in a seat. It is stored, and none of it is secret."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Discriminator

from bot.computer.memory import Level
from bot.locales.languages import ENGLISH, Language


@dataclass(frozen=True, slots=True)
class Person:
    user_id: int
    language: Language = ENGLISH
    ready: bool = False
    helped: bool = False
    ready_on_card: bool = False  # said so with the card's own button
    aiming_multi: bool = False  # has asked to place a kept Multi, and has yet to name the field
    kind: Literal["person"] = "person"


@dataclass(frozen=True, slots=True)
class Computer:
    level: Level
    kind: Literal["computer"] = "computer"


@dataclass(frozen=True, slots=True)
class Erased:
    """A person who asked to be forgotten."""

    kind: Literal["erased"] = "erased"


Player = Annotated[Person | Computer | Erased, Discriminator("kind")]
