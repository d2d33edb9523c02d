"""The bot as Discord knows it: its commands, their translations and its invite link."""

import logging
from typing import Any

import discord
from discord import app_commands

from bot.delivery import raw
from bot.locales import voice
from bot.locales.languages import ENGLISH, Language, nearest
from bot.locales.option_names import option_names

log = logging.getLogger(__name__)

INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    create_public_threads=True,
)

_Location = app_commands.TranslationContextLocation
_LONGEST_DESCRIPTION = 100
_CHAT_COMMAND = 1
_SET_BY_DISCORD = ("application_id", "version", "name_localized", "description_localized")
# Fields that our definition may leave out. If Discord still has one, the command is out of date.
_OPTIONAL = (
    *("name_localizations", "description_localizations", "options", "choices", "required", "autocomplete"),
    *("min_value", "max_value", "min_length", "max_length", "channel_types"),
    *("nsfw", "default_member_permissions"),
)

Definitions = list[dict[str, Any]]


def language_of(locale: discord.Locale) -> Language:
    return nearest(locale.value) or ENGLISH


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


class Translator(app_commands.Translator):
    def __init__(self) -> None:
        self._voices = {locale: voice(language_of(locale)) for locale in discord.Locale}

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        t, english = self._voices[locale], string.message
        # Commands keep their English names, which every text and every other player uses.
        if context.location in (_Location.command_name, _Location.group_name):
            return None
        if context.location is _Location.parameter_name:
            translated = option_names(t).get(english, english)
        elif len(translated := t(english)) > _LONGEST_DESCRIPTION:  # Discord would refuse every command
            log.warning("%s: %r stays in English: its translation is over 100 characters", locale, english)
            return None
        return None if translated == english else translated


async def define_commands(tree: app_commands.CommandTree[Any]) -> Definitions:
    translator = Translator()
    return [await command.get_translated_payload(tree, translator) for command in tree.get_commands()]


def commands_are_current(definitions: Definitions, registered: Definitions) -> bool:
    theirs = {_key(command): command for command in registered}
    return all(_agrees(command, theirs.get(_key(command))) for command in definitions)


def has_command(registered: Definitions, name: str) -> bool:
    return (_CHAT_COMMAND, name) in map(_key, registered)


async def register_commands(client: discord.Client, definitions: Definitions) -> None:
    """Register our commands. Discord replaces the whole list, so resend others, such as an Activity's."""
    ours = set(map(_key, definitions))
    others = [
        {name: value for name, value in command.items() if name not in _SET_BY_DISCORD}
        for command in await registered_commands(client)
        if _key(command) not in ours
    ]
    await _request(client, "PUT", body=definitions + others)


async def registered_commands(client: discord.Client) -> Definitions:
    return await _request(client, "GET", params={"with_localizations": "true"})


async def _request(client: discord.Client, method: str, **arguments: Any) -> Definitions:
    path = "/applications/{application_id}/commands"
    return list(await raw.request(client, method, path, application_id=client.application_id, **arguments))


def _key(command: dict[str, Any]) -> tuple[int, str]:
    return command.get("type", _CHAT_COMMAND), command["name"]


def _agrees(ours: Any, theirs: Any) -> bool:
    """Compare our definition with Discord's, which adds fields of its own and leaves out empty ones."""
    if _is_unset(ours) or _is_unset(theirs):
        return _is_unset(ours) and _is_unset(theirs)
    if isinstance(ours, dict):
        return all(_field_agrees(name, ours.get(name), theirs.get(name)) for name in {*ours, *_OPTIONAL})
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_agrees, ours, theirs))
    return bool(ours == theirs or str(ours) == theirs)  # permissions come back as text


def _field_agrees(name: str, ours: Any, theirs: Any) -> bool:
    # dm_permission is deprecated and reported unreliably. Discord fills in integration_types from the portal.
    if name == "dm_permission" or (name == "integration_types" and ours is None):
        return True
    if name.endswith("_localizations"):
        return (ours or {}) == (theirs or {})
    if name in ("contexts", "integration_types", "channel_types"):
        return set(ours or ()) == set(theirs or ())
    return _agrees(ours, theirs)


def _is_unset(value: Any) -> bool:
    return value is None or value is False or value in ([], {})  # 0 is set: it is a valid min_value
