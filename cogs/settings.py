"""A server's settings."""

from dataclasses import replace

import discord
from discord import app_commands

from bot.actions import settings
from bot.locales import N_
from bot.screens import buttons
from cogs.base import PstroCog, bind
from cogs.interactions import answer
from cogs.options import (
    Hourglass,
    LanguageOption,
    TurnTimer,
    chosen,
    room_descriptions,
    table_choices,
    table_descriptions,
)


class _TextChannelId(app_commands.Transformer):
    """A text channel as its id. The library's own type fails on a channel that is hidden from the bot."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news]

    async def transform(self, interaction: discord.Interaction, value: app_commands.AppCommandChannel) -> int:
        return value.id


class SettingsCommand(PstroCog):
    bindings = (bind(buttons.MORNING_OFF, settings.turn_off_morning_post),)

    @app_commands.command(
        description=N_("See or change this server's defaults and morning post (needs Manage Server)")
    )
    @table_choices
    @table_descriptions
    @room_descriptions
    @app_commands.describe(
        reset=N_("Go back to the standard settings first"),
        daily_channel=N_("Where to post the daily deal's best each morning, silently"),
    )
    async def settings(
        self,
        interaction: discord.Interaction,
        variant: str | None = None,
        hourglass: Hourglass | None = None,
        turn_timer: TurnTimer | None = None,
        language: LanguageOption | None = None,
        reset: bool = False,
        thread: bool | None = None,
        coordinates: bool | None = None,
        daily_channel: app_commands.Transform[int, _TextChannelId] | None = None,
    ) -> None:
        given = chosen(variant, hourglass, turn_timer, language)
        given = replace(given, thread=thread, coordinates=coordinates)
        await answer(interaction, settings.settings, given, reset, daily_channel)


setup = SettingsCommand.install
