"""Turns discord.py's interaction into a request for an action."""

import asyncio
from typing import Any, Protocol, cast

import discord

from bot.actions.access import Action, perform
from bot.actions.request import Channel, Request
from bot.app import App
from bot.delivery.reply import Reply
from bot.registration import language_of
from bot.table.setup import Venue


class _HasApp(Protocol):
    app: App


def app_of(client: discord.Client) -> App:
    return cast(_HasApp, client).app


async def answer(interaction: discord.Interaction, action: Action, *arguments: Any) -> None:
    app, task = app_of(interaction.client), asyncio.current_task()
    assert task
    app.tasks.track(task)
    await perform(_InteractionRequest(app, interaction), action, *arguments)


class _InteractionRequest(Request):
    def __init__(self, app: App, interaction: discord.Interaction) -> None:
        clicked = interaction.message.id if interaction.message else None
        reply = Reply(app.delivery.api, app.clock, app.tasks, interaction.id, interaction.token, clicked)
        venue = Venue(interaction.guild_id or 0, interaction.channel_id or 0)
        super().__init__(app, reply, interaction.user.id, language_of(interaction.locale), venue)
        self._interaction = interaction

    @property
    def moderator(self) -> bool:
        permissions = self._interaction.permissions
        return permissions.manage_messages or permissions.administrator

    @property
    def manager(self) -> bool:
        permissions = self._interaction.permissions
        return permissions.manage_guild or permissions.administrator

    @property
    def channel(self) -> Channel:
        channel, granted = self._interaction.channel, self._interaction.app_permissions
        if granted.administrator or self.venue.in_dm:
            return Channel((), locked=False)
        in_thread = isinstance(channel, discord.Thread)
        needed = (
            "view_channel",
            "send_messages_in_threads" if in_thread else "send_messages",
            "attach_files",
        )
        return Channel(
            tuple(name for name in needed if not getattr(granted, name)),
            locked=isinstance(channel, discord.Thread) and channel.locked and not granted.manage_threads,
        )
