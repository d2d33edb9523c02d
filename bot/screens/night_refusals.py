"""The sentences with which a night says no."""

from enum import Enum

from bot.locales import N_
from bot.night.refusals import NightRefusal

NIGHT_REASONS: dict[Enum, str] = {
    NightRefusal.CHANNEL_BUSY: N_(
        "There is already a game night here. Its players can bring it back into sight with `/pstro table`."
    ),
    NightRefusal.OVER: N_("This game night is over. `/pstro night` opens a new one."),
    NightRefusal.FULL: N_("This game night is full: 24 people is the most."),
    NightRefusal.ALREADY_IN: N_("You are already in this game night."),
    NightRefusal.NOT_IN: N_("You are not in this game night."),
    NightRefusal.LAST_ROUND: N_("This is the last round, so there is none left to join."),
    NightRefusal.ALREADY_BEGUN: N_("This game night has already begun."),
    NightRefusal.TOO_FEW: N_("A round takes two people. Wait for someone to join."),
    NightRefusal.MAY_NOT_STOP: N_(
        "Only the host 👑, or someone who can manage messages, can stop the game night. "
        "`/pstro leave` takes you out of it."
    ),
    NightRefusal.MEMBERS_ONLY: N_(
        "Only this game night's players, or someone who can manage messages, can do that."
    ),
    NightRefusal.ROUND_OVER: N_("That round is already over."),
}
