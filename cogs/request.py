"""One interaction, and the guarantee that it is answered whatever happens."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Protocol, cast

import discord

from bot.app import App
from bot.delivery.reply import Reply
from bot.game.moves import Refused
from bot.locales import voice
from bot.registration import language_of
from bot.screens import answers
from bot.screens.answers import RequestRefusal
from bot.screens.parts import notice
from bot.table.state import TableRefusal
from bot.table.table import StoreFailed, Table

log = logging.getLogger(__name__)


class _HasApp(Protocol):
    app: App


class MissingPermissions(Exception):
    def __init__(self, names: list[str], paused: bool) -> None:
        self.names, self.paused = names, paused


class Request:
    def __init__(self, app: App, interaction: discord.Interaction) -> None:
        self.app, self.interaction = app, interaction
        self.user_id = interaction.user.id
        self.channel_id = interaction.channel_id or 0
        self.language = language_of(interaction.locale)
        self.t = voice(self.language)
        clicked = interaction.message.id if interaction.message else None
        self.reply = Reply(app.api, app.clock, app.tasks, interaction.id, interaction.token, clicked)

    @property
    def guild_id(self) -> int:
        if self.interaction.guild_id is None:
            raise Refused(RequestRefusal.SERVERS_ONLY)
        return self.interaction.guild_id

    @property
    def in_dm(self) -> bool:
        return self.interaction.guild_id is None

    @property
    def moderator(self) -> bool:
        permissions = self.interaction.permissions
        return permissions.manage_messages or permissions.administrator

    async def say(self, sentence: str) -> None:
        await self.reply.tell(notice(sentence))

    def table_here(self) -> Table:
        table = self.app.hall.in_channel(self.channel_id)
        if table is None:
            raise Refused(TableRefusal.NO_GAME_HERE)
        return table

    def throttle(self) -> None:
        if not self.app.throttle.allows(self.user_id):
            raise Refused(RequestRefusal.TOO_FAST)

    def require_channel_usable(self, *, paused: bool = False) -> None:
        channel, granted = self.interaction.channel, self.interaction.app_permissions
        if granted.administrator:
            return
        in_thread = isinstance(channel, discord.Thread)
        needed = (
            "view_channel",
            "send_messages_in_threads" if in_thread else "send_messages",
            "attach_files",
        )
        if missing := [name for name in needed if not getattr(granted, name)]:
            raise MissingPermissions(missing, paused)
        if isinstance(channel, discord.Thread) and channel.locked and not granted.manage_threads:
            raise Refused(RequestRefusal.THREAD_LOCKED)


async def answer(interaction: discord.Interaction, handle: Callable[[Request], Awaitable[None]]) -> None:
    """Run the handler, and turn whatever goes wrong in it into a private sentence."""
    app, task = cast(_HasApp, interaction.client).app, asyncio.current_task()
    assert task
    app.tasks.track(task)
    request = Request(app, interaction)
    try:
        if app.closing:
            raise Refused(RequestRefusal.RESTARTING)
        await handle(request)
    except Refused as refused:
        await request.reply.tell(answers.refusal(refused.reason, request.t))
    except MissingPermissions as missing:
        await request.reply.tell(answers.missing_permissions(missing.names, request.t, paused=missing.paused))
    except StoreFailed as failure:
        log.error("the database failed: %s", failure)
        await request.reply.tell(answers.refusal(TableRefusal.NOT_SAVED, request.t))
    except Exception:
        log.exception("an interaction failed in channel %d", request.channel_id)
        await request.reply.tell(answers.refusal(RequestRefusal.BROKEN, request.t))
