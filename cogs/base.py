"""What our cogs share: the one /pstro group, and buttons that are routed by their custom_id."""

import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.actions.gate import refuse
from bot.actions.request import Request
from bot.locales import N_
from bot.screens.answers import RequestRefusal
from bot.screens.buttons import ButtonId, Ts
from cogs.interactions import answer

GROUP = "pstro"

_CUSTOM_ID = re.compile(r"pstro:[0-9]{1,18}:[a-z]+(:[a-z]+|:[0-9]{1,19})*")


# A button, and the action that it runs with its arguments.
Binding = tuple[ButtonId[*tuple[Any, ...]], Callable[..., Awaitable[None]]]


def bind(button: ButtonId[*Ts], action: Callable[[Request, *Ts], Awaitable[None]]) -> Binding:
    """Bind a button to an action. mypy checks here that their arguments agree."""
    return button, action


class PstroCog(commands.Cog):
    """A cog whose commands become subcommands of /pstro, and whose buttons the router answers."""

    bindings: ClassVar[Sequence[Binding]] = ()

    def __init__(self, bot: commands.Bot) -> None:
        self.bot = bot
        self._subcommands = self.get_app_commands()

    @classmethod
    async def install(cls, bot: commands.Bot) -> None:
        """Add the cog to the bot. Each module offers this to discord.py as its `setup`."""
        cog, router = cls(bot), bot.get_cog("Router")
        if not isinstance(router, Router):
            await bot.add_cog(router := Router(bot))
        await bot.add_cog(cog)
        for binding in cls.bindings:
            router.by_verb.setdefault(binding[0].verb, []).append(binding)
        for command in cog._subcommands:
            bot.tree.remove_command(command.name)
            router.group.add_command(command)

    async def cog_unload(self) -> None:
        if isinstance(router := self.bot.get_cog("Router"), Router):
            for binding in self.bindings:
                router.by_verb[binding[0].verb].remove(binding)
            for command in self._subcommands:
                router.group.remove_command(command.name)


class Router(commands.Cog):
    """Owns the /pstro group, and hands each click on one of our buttons to its action."""

    def __init__(self, bot: commands.Bot) -> None:
        self.by_verb: dict[str, list[Binding]] = {}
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
        prefix, *words = custom_id.split(":")
        if interaction.type is not discord.InteractionType.component or prefix != GROUP:
            return  # it is for someone else's cog to answer
        for button, action in self.by_verb.get(words[1], ()) if _CUSTOM_ID.fullmatch(custom_id) else ():
            try:
                arguments = button.read(words)
            except ValueError:
                continue
            await answer(interaction, action, *arguments)
            return
        await answer(interaction, refuse, RequestRefusal.UNKNOWN_BUTTON)
