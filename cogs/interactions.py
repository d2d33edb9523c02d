"""Turns discord.py's interaction into a request for an action."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Protocol, cast

import discord
from discord import ChannelType

from bot.actions.gate import perform
from bot.actions.request import ChannelRights, Request
from bot.app.wiring import App
from bot.delivery.reply import Reply
from bot.engine.venue import Dm, ServerChannel
from bot.registration import invite_link, language_of
from bot.screens.buttons import Ts

_FOR_THREADS = ("create_public_threads", "send_messages_in_threads")


class _HasApp(Protocol):
    app: App


def _lacking(granted: discord.Permissions, *names: str) -> tuple[str, ...]:
    return tuple(name for name in names if not (granted.administrator or getattr(granted, name)))


def app_of(client: discord.Client) -> App:
    return cast(_HasApp, client).app


async def answer(
    interaction: discord.Interaction, action: Callable[[Request, *Ts], Awaitable[None]], *arguments: *Ts
) -> None:
    """Have an action answer an interaction."""
    app, task = app_of(interaction.client), asyncio.current_task()
    assert task
    app.tasks.track(task)
    await perform(_InteractionRequest(app, interaction), action, *arguments)


class _InteractionRequest(Request):
    def __init__(self, app: App, interaction: discord.Interaction) -> None:
        clicked = interaction.message.id if interaction.message else None
        reply = Reply(app.delivery.api, app.clock, app.tasks, interaction.id, interaction.token, clicked)
        guild_id, channel_id = interaction.guild_id, interaction.channel_id or 0
        venue = ServerChannel(guild_id, channel_id) if guild_id else Dm(channel_id)
        super().__init__(app, reply, interaction.user.id, language_of(interaction.locale), venue)
        self._interaction = interaction

    @property
    def on_ephemeral_message(self) -> bool:
        return self._interaction.message is not None and self._interaction.message.flags.ephemeral

    def may(self, permission: str) -> bool:
        permissions = self._interaction.permissions
        return permissions.administrator or getattr(permissions, permission)

    @property
    def channel(self) -> ChannelRights:
        interaction, client = self._interaction, self._interaction.client
        if self.venue.in_dm:
            return ChannelRights(())
        if client.is_ready() and client.get_guild(self.venue.guild_id) is None:
            return ChannelRights((), invite_link=invite_link(interaction.application_id))
        channel, kind = interaction.channel, interaction.channel and interaction.channel.type
        lacking = partial(_lacking, interaction.app_permissions)
        to_send = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
        to_enter = ("connect",) if kind in (ChannelType.voice, ChannelType.stage_voice) else ()
        return ChannelRights(
            lacking("view_channel", *to_enter, to_send, "attach_files"),
            locked=isinstance(channel, discord.Thread) and channel.locked and bool(lacking("manage_threads")),
            private_thread=kind is ChannelType.private_thread,
            holds_threads=kind in (ChannelType.text, ChannelType.news),
            missing_for_threads=lacking("view_channel", *_FOR_THREADS, "attach_files"),
        )

    def missing_to_post_in(self, channel_id: int) -> tuple[str, ...]:
        return _lacking(self._granted_in(channel_id), "view_channel", "send_messages")

    def _granted_in(self, channel_id: int) -> discord.Permissions:
        """Give the bot's permissions in a channel: as Discord has just said, or else from the cache."""
        interaction, guild = self._interaction, self._interaction.guild
        named = cast(dict[str, Any], interaction.data)["resolved"]["channels"][str(channel_id)]
        if channel_id == interaction.channel_id:
            return interaction.app_permissions
        if "app_permissions" in named:
            return discord.Permissions(int(named["app_permissions"]))
        if guild and (channel := guild.get_channel(channel_id)):
            return channel.permissions_for(guild.me or guild.default_role)
        return discord.Permissions.none()
