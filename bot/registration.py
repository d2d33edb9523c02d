"""The bot as Discord knows it: its commands, their translations and its invite link."""

from typing import Any

import discord
from discord import app_commands

from bot.delivery import raw
from bot.locales import N_, voice
from bot.table.options import Language

INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    create_public_threads=True,
)

_Location = app_commands.TranslationContextLocation
# The prefix gives an option's name its own translation: that of the plain word may not be a valid name.
_OPTION_NAMES = (
    N_("option: variant"),
    N_("option: hourglass"),
    N_("option: turn_timer"),
    N_("option: language"),
    N_("option: coordinates"),
    N_("option: computers"),
    N_("option: level"),
    N_("option: thread"),
    N_("option: rounds"),
    N_("option: starts_in"),
    N_("option: player"),
    N_("option: reset"),
    N_("option: daily_channel"),
    N_("option: board"),
)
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
    code = locale.value.split("-")[0]
    return Language(code) if code in Language.__members__.values() else Language.EN


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = language_of(locale)
        # Commands keep their English names, which every text and every other player uses.
        if language is Language.EN or context.location in (_Location.command_name, _Location.group_name):
            return None
        if context.location is not _Location.parameter_name:
            return voice(language)(string.message)
        marked = f"option: {string.message}"
        name = voice(language)(marked) if marked in _OPTION_NAMES else marked
        return None if name in (marked, string.message) else name


async def define_commands(tree: app_commands.CommandTree[Any]) -> Definitions:
    return [await command.get_translated_payload(tree, Translator()) for command in tree.get_commands()]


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
