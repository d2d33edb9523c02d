"""The Discord client: intents, extensions, the gateway's ups and downs, and an orderly end."""

import logging
from contextlib import suppress
from random import Random, SystemRandom
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions.gate import refuse
from bot.app.wiring import App
from bot.clock import Clock
from bot.delivery import raw
from bot.delivery.wire import watch_the_wire
from bot.engine.store import StoreFailed
from bot.registration import (
    Definitions,
    commands_are_current,
    define_commands,
    has_command,
    invite_link,
    register_commands,
    registered_commands,
)
from bot.screens.answers import RequestRefusal
from bot.settings import Settings
from bot.storage.catching_up import close_overdue
from bot.storage.database import Database
from bot.storage.files import UnusableDatabase
from bot.storage.numbering import last_numbers, start_numbers
from cogs import EXTENSIONS
from cogs.base import GROUP
from cogs.interactions import answer

log = logging.getLogger(__name__)


class _Tree(app_commands.CommandTree[Any]):
    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Answer a /pstro command that failed before any cog saw it, as with an outdated definition."""
        if interaction.data and interaction.data.get("name") == GROUP:
            log.warning("a command was not understood: %s", type(error).__name__)
            await answer(interaction, refuse, RequestRefusal.UNKNOWN_COMMAND)
        else:
            await super().on_error(interaction, error)


class PstroBot(raw.ShardedBot):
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
        raw.use_api_at(settings.api_base)
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=watch_the_wire(),
            **options,
        )
        self._settings, self._database = settings, database
        self._clock = clock
        self._rng = rng or SystemRandom()
        self._shards_up: dict[int, bool] = {}

    async def setup_hook(self) -> None:
        assert self.user and self.application_id
        clock = self._clock or Clock.steady(lambda: discord.utils.utcnow().timestamp())
        self.app = App(self._settings, self._database, self, self.user.id, clock, self._rng)
        with suppress(StoreFailed):  # they then go on, like the games of a newer backup
            await self._database.run(close_overdue, clock.now())
        await self.app.resume()  # first, because cards may be overdue for removal
        for extension in EXTENSIONS:
            await self.load_extension(extension)
        registered = None
        with suppress(discord.HTTPException):
            registered = await registered_commands(self)
        # Before registering, which makes the application look used. That is also the safe guess.
        await self._start_numbers(used_before=registered is None or has_command(registered, GROUP))
        await self._register_commands(registered or [])
        log.info("invite the bot to a server: %s", invite_link(self.application_id))

    async def close(self) -> None:
        if hasattr(self, "app"):
            await self.app.shut_down()
        await super().close()

    async def on_shard_connect(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=True)

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=True)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._shard_changed(shard_id, up=False)

    def _shard_changed(self, shard_id: int, *, up: bool) -> None:
        if self._shards_up.get(shard_id) != up:
            log.info("shard %d: %s", shard_id, "connected" if up else "disconnected")
        self._shards_up[shard_id] = up
        self.app.presence.shard_count = self.shard_count or 1
        self.app.presence.set_shard(shard_id, up=up)

    async def _start_numbers(self, *, used_before: bool) -> None:
        """Keep a new database from using the numbers on the buttons that an earlier one left in Discord."""
        try:
            if not await self._database.run(last_numbers):
                await self._database.run(start_numbers, used_before)
        except StoreFailed as failure:
            raise UnusableDatabase(
                f"Cannot write the database {self._settings.database}: {failure}. "
                "Free some disk space, or close whatever has it open."
            ) from failure

    async def _register_commands(self, registered: Definitions) -> None:
        definitions = await define_commands(self.tree)
        if not commands_are_current(definitions, registered):
            try:
                await register_commands(self, definitions)
                log.info("commands registered")
            except discord.HTTPException as error:  # the games in progress need no commands
                log.error("the commands could not be registered: %s", error)
