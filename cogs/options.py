"""The options that several commands share."""

from typing import Any

from discord import app_commands
from discord.app_commands import Choice, Range

from bot.game.pieces import Variant
from bot.locales import N_
from bot.screens import words
from bot.table.options import Choices, Language

Hourglass = Range[int, 5, 300]
TurnTimer = Range[int, 5, 600]


def offer(names: dict[Any, str]) -> list[Choice[str]]:
    """Turn an enum's members and their names into a command's choices."""
    return [Choice(name=name, value=member.value) for member, name in names.items()]


table_choices = app_commands.choices(variant=offer(words.VARIANT_NAMES), language=offer(words.LANGUAGE_NAMES))
table_descriptions = app_commands.describe(
    variant=N_("How big the card is"),
    hourglass=N_("Seconds to memorise the card"),
    turn_timer=N_("Seconds for each turn"),
    language=N_("The language of the table"),
)
room_descriptions = app_commands.describe(
    coordinates=N_("Label the tokens A1, A2… (helps screen readers)"),
    thread=N_("Put the table in a thread of its own"),
)


def chosen(
    variant: str | None, hourglass: int | None, turn_timer: int | None, language: str | None
) -> Choices:
    """Turn the shared options, as Discord sends them, into `Choices`."""
    return Choices(
        Variant(variant) if variant else None, hourglass, turn_timer, Language(language) if language else None
    )
