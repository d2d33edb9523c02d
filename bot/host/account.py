"""A look at the bot's account over REST alone, so that it is safe beside a running bot."""

import asyncio
from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.delivery import raw
from bot.host.problems import explained
from bot.registration import commands_are_current, define_commands, invite_link
from bot.settings import Settings
from cogs import EXTENSIONS

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Account:
    name: str
    invite_link: str
    commands_current: bool


async def look_up_account(settings: Settings) -> Account:
    """Raises `Problem`."""
    assert settings.token
    raw.use_api_at(settings.api_base)
    with explained(settings):
        async with (
            commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True)) as client,
            asyncio.timeout(TIMEOUT_SECONDS),
        ):
            await client.login(settings.token)
            assert client.application_id
            for extension in EXTENSIONS:
                await client.load_extension(extension)
            current = await commands_are_current(client, await define_commands(client.tree))
            return Account(str(client.user), invite_link(client.application_id), current)
