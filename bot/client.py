"""The Discord client: intents, cogs, the gateway's ups and downs, and an orderly end."""

import asyncio
import logging
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import discord
import yarl
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.app import App
from bot.clock import Clock
from bot.delivery.api import Api, sweep_buckets_rarely, watch_the_wire
from bot.game.moves import Refused
from bot.registration import commands_are_current, define_commands, invite_link, register_commands
from bot.screens.answers import RequestRefusal
from bot.settings import DISCORD_API, Settings
from bot.storage.database import Database
from cogs.clicks import Clicks
from cogs.request import Request, answer
from cogs.servers import Servers
from cogs.slash import Slash

log = logging.getLogger(__name__)

GOODBYE_SECONDS = 2  # a gateway that has gone silent must not hold up the exit


class PstroBot(commands.AutoShardedBot):
    app: App

    def __init__(
        self,
        settings: Settings,
        database: Database,
        *,
        clock: Clock | None = None,
        rng: Random | None = None,
        **options: Any,
    ) -> None:
        Route.BASE = settings.api_base
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=watch_the_wire(),
            **options,
        )
        self._settings, self._database = settings, database
        self._clock = clock or Clock(lambda: discord.utils.utcnow().timestamp())
        self._rng = rng or SystemRandom()
        self._shards_up: dict[int, bool] = {}
        self._connection.parsers["INTERACTION_CREATE"] = self._parse_interaction
        sweep_buckets_rarely(self.http)

    async def setup_hook(self) -> None:
        assert self.user and self.application_id
        self.app = App(self._settings, self._database, Api(self), self.user.id, self._clock, self._rng)
        await self.app.resume_games()  # first, because cards may be overdue for removal
        for cog in (Slash(), Clicks(), Servers(self.app, self)):
            await self.add_cog(cog)
        self.tree.error(self._command_failed)
        await self._register_commands()
        log.info("invite the bot to a server: %s", invite_link(self.application_id))

    async def launch_shards(self) -> None:
        if self.shard_count is None:
            _, _, logins = await self.http.get_bot_gateway()
            # Discord resets the token when they run out, so a crash loop must make them last.
            if logins["remaining"] < logins["total"] / 2:
                wait = logins["reset_after"] / 1000 / max(logins["remaining"], 1)
                log.warning("only %d logins are left today: waiting %.0f s", logins["remaining"], wait)
                await asyncio.sleep(wait)
        await super().launch_shards()

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        if self._settings.api_base != DISCORD_API:
            # After a lost session the library falls back on this address, which would bypass the setting.
            DiscordWebSocket.DEFAULT_GATEWAY = gateway
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def close(self) -> None:
        if hasattr(self, "app"):
            await self.app.shut_down()
        with suppress(TimeoutError):
            async with asyncio.timeout(GOODBYE_SECONDS):
                await super().close()
        await self.http.close()

    async def on_shard_connect(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=True)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=False)

    def _parse_interaction(self, data: Any) -> None:
        # Only the clicked message's id is needed, and the library would build an object for every button.
        if "message" in data:
            data = {**data, "message": {**data["message"], "components": []}}
        self._connection.parse_interaction_create(data)

    def _shard_changed(self, shard_id: int, *, up: bool) -> None:
        if self._shards_up.get(shard_id) != up:
            log.info("shard %d: %s", shard_id, "connected" if up else "disconnected")
        self._shards_up[shard_id] = up
        self.app.set_listening(sum(self._shards_up.values()) >= (self.shard_count or 1))

    async def _command_failed(self, interaction: discord.Interaction, error: Exception) -> None:
        """The library turned it down before any cog saw it, as it does with an outdated definition."""

        async def refuse(_: Request) -> None:
            raise Refused(RequestRefusal.UNKNOWN_COMMAND)

        log.warning("a command was not understood: %s", type(error).__name__)
        await answer(interaction, refuse)

    async def _register_commands(self) -> None:
        definitions = await define_commands(self.tree)
        try:
            current = await commands_are_current(self, definitions)
        except discord.HTTPException:
            current = False
        if not current:
            try:
                await register_commands(self, definitions)
                log.info("commands registered")
            except discord.HTTPException as error:  # the games in progress need no commands
                log.error("the commands could not be registered: %s", error)
