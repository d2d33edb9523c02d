"""Settings in Discord's developer portal that keep the bot from hearing, or from being invited."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import parse_qs, urlsplit

import discord

from bot.registration import INVITE_PERMISSIONS


class Harm(Enum):
    DEAF = auto()  # there is no point in running
    UNINVITABLE = auto()  # the servers that have the bot can still play
    AWKWARD = auto()


@dataclass(frozen=True)
class Misstep:
    harm: Harm
    advice: str


def review_portal(application: discord.AppInfo) -> list[Misstep]:
    return [Misstep(harm, advice) for harm, advice in _review(application)]


def _review(application: discord.AppInfo) -> Iterator[tuple[Harm, str]]:
    guild, user = application.guild_integration_config, application.user_integration_config
    if application.interactions_endpoint_url:
        yield (
            Harm.DEAF,
            "Discord sends every command and click to another address: clear Interactions Endpoint URL "
            "on the developer portal's General Information page.",
        )
    if application.bot_require_code_grant:
        yield (
            Harm.UNINVITABLE,
            "No invite link works: turn off Requires OAuth2 Code Grant on the developer portal's Bot page.",
        )
    if user and not guild:
        yield (
            Harm.UNINVITABLE,
            "No server can add the bot: tick Guild Install on the developer portal's Installation page.",
        )
    if user:
        yield (
            Harm.AWKWARD,
            "People can add the app to their own account, which puts no bot in a server: untick User Install "
            "on the developer portal's Installation page.",
        )
    if not application.bot_public:
        yield (
            Harm.AWKWARD,
            "Only the application's owner can invite the bot: to let others, turn on Public Bot on the "
            "developer portal's Bot page.",
        )
    if advice := _review_add_app(application):
        yield Harm.AWKWARD, f"Discord's Add App button {advice} on the developer portal's Installation page."


def _review_add_app(application: discord.AppInfo) -> str | None:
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
