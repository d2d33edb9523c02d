"""The reasons for which a table refuses something."""

from enum import Enum, auto

from bot.locales import N_


class TableRefusal(Enum):
    """Each has the sentence that people are told."""

    CHANNEL_BUSY = N_(
        "There is already a game here. Its players can bring it back into sight with `/pstro table`."
    )
    NO_GAME_HERE = N_("There is no game in this channel. `/pstro start` opens one.")
    NOT_SEATED = N_("You are not playing in this game.")
    ALREADY_SEATED = N_("You already have a seat.")
    ALREADY_BEGUN = N_("This game has already begun.")
    TABLE_FULL = N_("The table is full: four players is the most.")
    TOO_FEW = N_("It takes two to play. Wait for a friend to join, or add a computer.")
    HOST_ONLY = N_("Only the host 👑 can do that.")
    HOST_BEGINS = N_("Only the host 👑 can begin, unless they have been idle for two minutes.")
    REMOVED = N_("The host has removed you from this game.")
    NOBODY_TO_REMOVE = N_("There is nobody else in this lobby.")
    SEAT_IS_FREE = N_("That seat is free already.")
    TOO_MANY_GAMES = N_("You are already in five games. Finish or leave one of them first.")
    OWN_GAME_WAITS = N_("Your game here is waiting for you. Press any of its buttons, or use `/pstro leave`.")
    REQUEST_LAPSED = N_("Nobody is asking to score this game any more, so it goes on.")
    MAY_NOT_STOP = N_(
        "Only the host, or someone who can manage messages, can stop the game. "
        "`/pstro leave` takes you out of it."
    )


class MisTap(Enum):
    """A player's tap at the wrong moment. It gets no sentence, since any new message would move the pool."""

    ALREADY_PLAYING = auto()
    ALREADY_READY = auto()
    HOURGLASS_OVER = auto()
    NOT_AWAY = auto()
    NO_TOKEN_IN_HAND = auto()
    STALE = auto()
