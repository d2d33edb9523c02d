"""The options that several commands share."""

from collections.abc import Callable
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.game.pieces import Variant
from bot.locales import N_
from bot.locales.languages import Language, languages, nearest, own_name
from bot.screens import words
from bot.table.options import Choices

Hourglass = Range[int, 5, 300]
TurnTimer = Range[int, 5, 600]
MOST_CHOICES = 25


def offer(names: dict[Any, str]) -> list[Choice[str]]:
    """Turn an enum's members and their names into a command's choices."""
    return [Choice(name=name, value=member.value) for member, name in names.items()]


def table_choices(command: Callable[..., Any]) -> Any:
    """Offer the variants and the languages. If Discord cannot list all of those, they are found by typing."""
    app_commands.choices(variant=offer(words.VARIANT_NAMES))(command)
    if len(languages()) > MOST_CHOICES:
        return app_commands.autocomplete(language=_suggest_languages)(command)
    return app_commands.choices(language=_languages_like(""))(command)


async def _suggest_languages(_: discord.Interaction, typed: str) -> list[Choice[str]]:
    return _languages_like(typed)[:MOST_CHOICES]


def _languages_like(typed: str) -> list[Choice[str]]:
    offered = (Choice[str](name=own_name(language), value=language) for language in languages())
    return [each for each in offered if typed.strip().casefold() in f"{each.name} {each.value}".casefold()]


class _KnownLanguage(app_commands.Transformer):
    """Takes a language by its tag or its name. A client may still offer one whose catalogue has gone."""

    async def transform(self, _: discord.Interaction, value: str, /) -> Language:
        by_name = {own_name(language).casefold(): language for language in languages()}
        return nearest(value) or by_name[value.casefold()]


LanguageOption = app_commands.Transform[Language, _KnownLanguage]
table_descriptions = app_commands.describe(
    variant=N_("How big the card is"),
    hourglass=N_("Seconds to memorise the card"),
    turn_timer=N_("Seconds for each turn"),
    language=N_("The language of the table"),
)
COORDINATES_DESCRIPTION = N_("Label the tokens A1, A2… (helps screen readers)")
room_descriptions = app_commands.describe(
    coordinates=COORDINATES_DESCRIPTION,
    thread=N_("Put the table in a thread of its own"),
)


def chosen(
    variant: str | None, hourglass: int | None, turn_timer: int | None, language: Language | None
) -> Choices:
    """Turn the shared options, as Discord sends them, into `Choices`."""
    return Choices(Variant(variant) if variant else None, hourglass, turn_timer, language)
