"""The reasons for which a table refuses something, each with the sentence that people are told."""

from enum import Enum

from bot.locales import N_


class TableRefusal(Enum):
    CHANNEL_BUSY = N_(
        "There is already a game here. Its players can bring it back into sight with `/pstro table`."
    )
    NO_GAME_HERE = N_("There is no game in this channel. `/pstro start` opens one.")
    NOT_SEATED = N_("You are not playing in this game.")
    ALREADY_SEATED = N_("You already have a seat.")
    ALREADY_READY = N_("You are ready. We are waiting for the others.")
    ALREADY_BEGUN = N_("This game has already begun.")
    TABLE_FULL = N_("The table is full: four players is the most.")
    TOO_FEW = N_("It takes two to play. Wait for a friend to join, or add a computer.")
    HOST_ONLY = N_("Only the host 👑 can do that.")
    HOST_BEGINS = N_("Only the host 👑 can begin, unless they have been idle for two minutes.")
    REMOVED = N_("The host has removed you from this game.")
    NOBODY_TO_REMOVE = N_("There is nobody else in this lobby.")
    TOO_MANY_GAMES = N_("You are already in five games. Finish or leave one of them first.")
    NOT_AWAY = N_("You are not away, so there is nothing to do.")
    NO_TOKEN_IN_HAND = N_("You have no token in hand. For a kept Multi, press its 🌈 button first.")
    MAY_NOT_STOP = N_(
        "Only the host, or someone who can manage messages, can stop the game. "
        "`/pstro leave` takes you out of it."
    )
    HOURGLASS_OVER = N_("The hourglass has run out. Now it is up to your memory!")
    STALE = N_("The game has moved on since that button was shown. Look at the table again.")
