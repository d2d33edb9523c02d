"""The buttons of a game under way."""

from bot.actions import turns
from bot.screens import buttons
from cogs.base import PstroCog, bind


class Turns(PstroCog):
    bindings = (
        bind(buttons.SHOW_CARD, turns.show_card),
        bind(buttons.READY, turns.ready),
        bind(buttons.FLIP, turns.flip),
        bind(buttons.PLACE, turns.place),
        bind(buttons.DECLARE, turns.declare),
        bind(buttons.EXCHANGE, turns.exchange),
        bind(buttons.KEEP, turns.keep),
        bind(buttons.PASS, turns.skip),
        bind(buttons.AIM_MULTI, turns.aim_multi),
        bind(buttons.PLACE_MULTI, turns.place_multi),
        bind(buttons.CANCEL_MULTI, turns.cancel_multi),
        bind(buttons.COME_BACK, turns.come_back),
        bind(buttons.SHOW_BOARD, turns.show_board),
        bind(buttons.LOOK, turns.tap_idle_field),
        bind(buttons.FILL_FIELD, turns.fill_field),
    )


setup = Turns.install
