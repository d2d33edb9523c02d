"""A look at the bot's account over REST alone, so that it is safe beside a running bot."""

import asyncio
from dataclasses import dataclass

import discord
from discord.http import Route

from bot.host.problems import explained
from bot.registration import commands_are_current, define_commands, invite_link
from bot.settings import Settings
from cogs.slash import Slash

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Account:
    name: str
    invite_link: str
    commands_current: bool


async def look_up_account(settings: Settings) -> Account:
    """Raises `Problem`."""
    assert settings.token
    Route.BASE = settings.api_base
    with explained(settings):
        async with (
            discord.Client(intents=discord.Intents(guilds=True)) as client,
            asyncio.timeout(TIMEOUT_SECONDS),
        ):
            await client.login(settings.token)
            tree, group = discord.app_commands.CommandTree(client), Slash().app_command
            assert group and client.application_id
            tree.add_command(group)
            current = await commands_are_current(client, await define_commands(tree))
            return Account(str(client.user), invite_link(client.application_id), current)
