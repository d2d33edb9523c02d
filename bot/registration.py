"""The bot as Discord knows it: its commands, their translations and its invite link."""

from typing import Any

import discord
from discord import app_commands

from bot.delivery import raw
from bot.locales import voice
from bot.screens.answers import PERMISSION_NAMES
from bot.table.setup import Language

_COMMANDS = "/applications/{application_id}/commands"
_NAMES = (
    app_commands.TranslationContextLocation.command_name,
    app_commands.TranslationContextLocation.group_name,
    app_commands.TranslationContextLocation.parameter_name,
)


def language_of(locale: discord.Locale) -> Language:
    code = locale.value.split("-")[0]
    return Language(code) if code in Language.__members__.values() else Language.EN


def invite_link(application_id: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(PERMISSION_NAMES, True))
    return discord.utils.oauth_url(application_id, permissions=permissions)


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = language_of(locale)
        if language is Language.EN or context.location in _NAMES:
            return None
        return voice(language)(string.message)


async def define_commands(tree: app_commands.CommandTree[Any]) -> list[dict[str, Any]]:
    return [await command.get_translated_payload(tree, Translator()) for command in tree.get_commands()]


async def commands_are_current(client: discord.Client, definitions: list[dict[str, Any]]) -> bool:
    registered = await raw.request(
        client, "GET", _COMMANDS, params={"with_localizations": "true"}, application_id=client.application_id
    )
    return _agrees(definitions, registered)


async def register_commands(client: discord.Client, definitions: list[dict[str, Any]]) -> None:
    await raw.request(client, "PUT", _COMMANDS, definitions, application_id=client.application_id)


def _agrees(ours: Any, theirs: Any) -> bool:
    """Discord adds fields of its own, and leaves out those that are empty."""
    if isinstance(ours, dict):
        theirs = theirs or {}
        # `dm_permission` is deprecated in favour of `contexts`, and Discord reports it as it likes.
        return all(_agrees(value, theirs.get(key)) for key, value in ours.items() if key != "dm_permission")
    if isinstance(ours, list):
        theirs = theirs or []
        return len(ours) == len(theirs) and all(map(_agrees, ours, theirs))
    return bool(ours == theirs or not (ours or theirs))
