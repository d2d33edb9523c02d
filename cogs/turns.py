"""The buttons of a game under way."""

from typing import ClassVar

from discord.ext import commands

from bot.actions import turns
from bot.game.pieces import Token
from cogs.base import Button, PstroCog


class Turns(PstroCog):
    buttons: ClassVar[dict[str, Button]] = {
        "card": (turns.show_card,),
        "ready": (turns.ready,),
        "flip": (turns.flip, int),
        "place": (turns.place, int, int),
        "declare": (turns.declare, int, Token),
        "exchange": (turns.exchange, int),
        "keep": (turns.keep, int),
        "pass": (turns.skip, int),
        "multi": (turns.multi, int),
        "cancel": (turns.cancel_multi,),
        "back": (turns.come_back,),
        "board": (turns.show_board,),
        "field": (turns.fill_field, int),
    }


async def setup(bot: commands.Bot) -> None:
    await Turns.install(bot)
