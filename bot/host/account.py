"""Looks up the bot's account without logging in to the gateway, so it is safe beside a running bot."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import discord
from discord.ext import commands

from bot.clock import Clock
from bot.delivery import raw
from bot.delivery.api import Api
from bot.delivery.failures import Failure
from bot.delivery.pacer import Pacer
from bot.delivery.uploader import take_stock
from bot.delivery.wire import watch_the_wire
from bot.host.network import client_options
from bot.host.portal import PortalFault, find_portal_faults
from bot.host.probe import TIMEOUT_SECONDS, Probe
from bot.host.problems import explain_failures
from bot.locales import voice
from bot.locales.languages import ENGLISH
from bot.registration import commands_are_current, define_commands, invite_link, registered_commands
from bot.rehearsal.verdicts import Outcome, art_in_use
from bot.settings import Settings
from cogs import EXTENSIONS


@dataclass(frozen=True)
class Account:
    name: str
    invite_link: str
    commands_current: bool
    portal_faults: list[PortalFault]
    art: Outcome


@asynccontextmanager
async def logged_in(settings: Settings) -> AsyncIterator[tuple[commands.Bot, Probe]]:
    """Lend a client that can make requests, and a probe of its connection. Failures become a `Problem`."""
    assert settings.token
    raw.use_api_at(settings.api_base)
    options, intents = client_options(settings), discord.Intents(guilds=True)
    probe = Probe(settings, options)
    client = commands.Bot(commands.when_mentioned, intents=intents, http_trace=watch_the_wire(), **options)
    with explain_failures(settings):
        async with options["connector"], client:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await probe.try_api()
                await client.login(settings.token)
            yield client, probe


async def look_up_account(settings: Settings) -> Account:
    """Ask Discord about the token's bot, its commands and its portal settings, or raise `Problem`."""
    async with logged_in(settings) as (client, probe):
        assert client.application_id and client.application
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await probe.try_gateway()
            for extension in EXTENSIONS:
                await client.load_extension(extension)
            registered = await registered_commands(client)
        current = commands_are_current(await define_commands(client.tree), registered)
        faults = list(find_portal_faults(client.application))
        api, _ = await api_with_art(settings, client, Clock.steady(time.time))
        art = art_in_use(api.art, settings.art, voice(ENGLISH))
        return Account(str(client.user), invite_link(client.application_id), current, faults, art)


async def api_with_art(settings: Settings, client: discord.Client, clock: Clock) -> tuple[Api, Pacer]:
    """Make a client's API and its pacer. They use the art if the bot has uploaded all of it."""
    api, pacer = Api(client, clock, lambda _: None), Pacer(clock)
    try:
        if settings.art:
            found, missing, _ = await take_stock(api, pacer)
            if not missing:
                api.art.use(found)
    except Failure as failure:
        api.art.go_plain(failure)
    return api, pacer
