"""What our cogs share: the one /pstro group, and buttons that are routed by their custom_id."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions.gate import Action, refuse
from bot.locales import N_
from bot.screens.answers import RequestRefusal
from cogs.interactions import answer

GROUP = "pstro"

# An action, and for each argument in the custom_id its type: `int`, or an enum of words.
# Those for which the action has a default may be left out.
Button = tuple[Action, *tuple[Callable[[str], Any], ...]]

_CUSTOM_ID = re.compile(r"pstro:([0-9]{1,18}):([a-z]+)((?::[a-z]+|:[0-9]{1,19})*)")


class PstroCog(commands.Cog):
    """Its commands become subcommands of /pstro. Its buttons are `pstro:<game>:<verb>[:<argument>…]`."""

    buttons: ClassVar[dict[str, Button]] = {}

    def __init__(self, bot: commands.Bot) -> None:
        self.bot = bot
        self._subcommands = self.get_app_commands()

    @classmethod
    async def install(cls, bot: commands.Bot) -> None:
        cog, router = cls(bot), bot.get_cog("Router")
        if not isinstance(router, Router):
            await bot.add_cog(router := Router(bot))
        await bot.add_cog(cog)
        router.buttons |= cls.buttons
        for command in cog._subcommands:
            bot.tree.remove_command(command.name)
            router.group.add_command(command)

    async def cog_unload(self) -> None:
        if isinstance(router := self.bot.get_cog("Router"), Router):
            for verb in self.buttons:
                del router.buttons[verb]
            for command in self._subcommands:
                router.group.remove_command(command.name)


class Router(commands.Cog):
    def __init__(self, bot: commands.Bot) -> None:
        self.buttons: dict[str, Button] = {}
        self.group = app_commands.Group(
            name=GROUP,
            description=N_("Pstro!, the memory board game"),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        bot.tree.add_command(self.group)

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        custom_id = str(interaction.data and interaction.data.get("custom_id"))
        # Any other is for someone else's cog to answer.
        if interaction.type is discord.InteractionType.component and custom_id.partition(":")[0] == GROUP:
            action, arguments = self._parse(custom_id)
            await answer(interaction, action, *arguments)

    def _parse(self, custom_id: str) -> tuple[Action, list[Any]]:
        parsed = _CUSTOM_ID.fullmatch(custom_id)
        if parsed and parsed[2] in self.buttons:
            (action, *types), words = self.buttons[parsed[2]], parsed[3].split(":")[1:]
            if len(types) - len(action.__defaults__ or ()) <= len(words) <= len(types):
                with suppress(ValueError):
                    return action, [
                        int(parsed[1]),
                        *(read(word) for read, word in zip(types, words, strict=False)),
                    ]
        return refuse, [RequestRefusal.UNKNOWN_BUTTON]
