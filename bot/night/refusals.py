"""The reasons for which a night refuses something, each with the sentence that people are told."""

from enum import Enum

from bot.locales import N_


class NightRefusal(Enum):
    CHANNEL_BUSY = N_(
        "There is already a game night here. Its players can bring it back into sight with `/pstro table`."
    )
    OVER = N_("This game night is over. `/pstro night` opens a new one.")
    FULL = N_("This game night is full: 24 people is the most.")
    ALREADY_IN = N_("You are already in this game night.")
    NOT_IN = N_("You are not in this game night.")
    LAST_ROUND = N_("This is the last round, so there is none left to join.")
    ALREADY_BEGUN = N_("This game night has already begun.")
    TOO_FEW = N_("A round takes two people. Wait for someone to join.")
    MAY_NOT_STOP = N_(
        "Only the host 👑, or someone who can manage messages, can stop the game night. "
        "`/pstro leave` takes you out of it."
    )
    MEMBERS_ONLY = N_("Only this game night's players, or someone who can manage messages, can do that.")
    WAITING_FOR_THREADS = N_(
        "I am waiting for Discord to open this round's threads. `/pstro stop` ends the night instead."
    )
    ROUND_OVER = N_("That round is already over.")
    ENDING = N_("This game night was stopped, and ends when its last table has finished.")
    NOT_OPEN_YET = N_("This game night has not opened yet. Press **Remind me** to be called when it does.")
    ALREADY_OPEN = N_("This game night is open now. Press **Join** on it, further down the channel.")
    MAY_NOT_CANCEL = N_(
        "Only whoever announced this game night, or someone who can manage messages, can cancel it."
    )
    TOO_MANY_ANNOUNCED = N_(
        "This server already has five announced game nights, which is the most. Cancel one, or wait for it."
    )
    TOO_MANY_TO_CALL = N_(
        "I can call 50 people at most, and that many have asked. You can still join when it opens."
    )
