"""Finds settings in Discord's developer portal that keep commands from the bot, or spoil its invitation."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import discord

from bot.registration import INVITE_PERMISSIONS


class Severity(Enum):
    FATAL = auto()  # no command or click reaches the bot, so it does not start
    BLOCKS_INVITES = auto()  # the servers that already have the bot can still play
    MINOR = auto()


class PortalFault(NamedTuple):
    severity: Severity
    advice: str


def find_portal_faults(application: discord.AppInfo) -> Iterator[PortalFault]:
    guild, user = application.guild_integration_config, application.user_integration_config
    if application.interactions_endpoint_url:
        yield PortalFault(
            Severity.FATAL,
            "Discord sends every command and click to another address: clear Interactions Endpoint URL "
            "on the developer portal's General Information page.",
        )
    if application.bot_require_code_grant:
        yield PortalFault(
            Severity.BLOCKS_INVITES,
            "No invite link works: turn off Requires OAuth2 Code Grant on the developer portal's Bot page.",
        )
    if user and not guild:
        yield PortalFault(
            Severity.BLOCKS_INVITES,
            "No server can add the bot: tick Guild Install on the developer portal's Installation page.",
        )
    if user:
        yield PortalFault(
            Severity.MINOR,
            "People can add the app to their own account, which puts no bot in a server: untick User Install "
            "on the developer portal's Installation page.",
        )
    if not application.bot_public:
        yield PortalFault(
            Severity.MINOR,
            "Only the application's owner can invite the bot: to let others, turn on Public Bot on the "
            "developer portal's Bot page.",
        )
    if advice := _add_app_advice(application):
        where = "on the developer portal's Installation page"
        yield PortalFault(Severity.MINOR, f"Discord's Add App button {advice} {where}.")


def _add_app_advice(application: discord.AppInfo) -> str | None:
    if application.custom_install_url:
        scopes = parse_qs(urlsplit(application.custom_install_url).query).get("scope")
        botless = scopes and "bot" not in scopes[0].split()
        return "adds no bot: make the invite link the Install Link" if botless else None
    guild = application.guild_integration_config
    default = (guild and guild.oauth2_install_params) or application.install_params
    if not default:
        return None
    if "bot" not in default.scopes:
        return "adds the commands and no bot: add the scope `bot` to Default Install Settings"
    missing = [name for name, wanted in INVITE_PERMISSIONS & ~default.permissions if wanted]
    if missing and not default.permissions.administrator:
        names = ", ".join(name.replace("read_messages", "view_channel").replace("_", " ") for name in missing)
        return f"asks for too few permissions: add {names.title()} to Default Install Settings"
    return None
