"""Short private answers: why something was refused, and "are you sure?"."""

from collections.abc import Iterable
from enum import Enum

from bot.engine.venue import Venue
from bot.game.moves import Refusal
from bot.locales import N_, Voice
from bot.screens.parts import Part, Screen, Style, button, in_rows, link, row, stacked, text


class RequestRefusal(Enum):
    """The reasons for refusing a request that are neither the rules', a table's nor a night's."""

    NOT_SAVED = N_("My storage is not working just now, so nothing has changed. Try again in a moment.")
    UNKNOWN_BUTTON = N_("I do not know that button. `/pstro table` shows the game afresh.")
    UNKNOWN_COMMAND = N_("I did not understand that command. Please pick it from the list again.")
    OLD_COPY = N_("That is an old copy of the table. Use the newest one.")
    WAS_PAUSED = N_(
        "The game was paused because I could not post in its channel. I am starting it again: try once more."
    )
    TOO_FAST = N_("That is a lot at once. Wait a few seconds and try again.")
    BUSY = N_("I am too busy for that just now. Please try again in a minute.")
    TRY_AGAIN = N_("That took me too long. Please try again.")
    RESTARTING = N_("I am restarting. Your game is safe: try again in a moment.")
    SERVERS_ONLY = N_("That works only in a server's channel.")
    MANAGERS_ONLY = N_("Only someone with the Manage Server permission can do that.")
    DID_NOT_PLAY = N_("That is for those who played in this game.")
    THREAD_LOCKED = N_("This thread is locked, so I cannot post here until it is unlocked.")
    PLAYERS_ONLY = N_("Only this game's players, or someone who can manage messages, can do that.")
    JUST_REPOSTED = N_("The table has only just been posted. Give it a few seconds.")
    JUST_CHECKED = N_("This server has only just been checked. Wait half a minute and try again.")
    NOT_IN_THREAD = N_("I am not in this private thread. Mention me here to add me, then try again.")
    NO_THREADS_HERE = N_("Threads can be opened only in a server's text channel, and this is not one.")
    TOO_MANY_THREADS = N_("This server has as many open threads as Discord allows. Close a few first.")
    DISCORD_FAILING = N_("Discord is not taking my messages just now. Try again in a moment.")
    CANNOT_POST = N_("Discord does not let me post here. Ask a moderator to check my permissions.")
    DMS_CLOSED = N_(
        "This is played in your DMs, and I cannot write to you. Tap the server's name, open **Privacy "
        "Settings** and allow **Direct Messages**, then ask again. No try has been used."
    )
    DMS_TOO_FAST = N_(
        "This is played in your DMs, and Discord is limiting how many I may start. Your settings are not the "
        "cause. Ask again in a few minutes. No try has been used."
    )
    QUARANTINED = N_(
        "This is played in your DMs, and Discord has blocked me from sending any. Your settings are not the "
        "cause: whoever runs this bot must appeal. You can still play on a server. No try has been used."
    )
    THREADS_TOO_FAST = N_("Discord is limiting how fast I may open threads. That passes in a few minutes.")
    OWN_STATS_ONLY = N_("Here I show only your own stats. For someone else's, ask on a server.")
    DAY_NOT_OVER = N_(
        "This replay would give the deal away. It opens when its day is over, and your own try too."
    )
    NO_REPLAY = N_("I no longer have this game's moves, so I cannot replay it.")
    BROKEN = N_("Sorry, something went wrong on my side. Please try again.")


# The rules have no words of their own. Their other refusals are mis-taps, which need none.
RULES_REFUSALS: dict[Enum, str] = {
    Refusal.GAME_OVER: N_("This game is over. `/pstro start` opens a new one."),
    Refusal.STILL_STUDYING: N_("Wait for the hourglass: the game has not begun yet."),
    Refusal.HAS_LEFT: N_("You have left this game."),
    Refusal.NO_SUCH_PLACE: N_("There is no such place in this game."),
}

# Keyed by discord.py's names for them.
PERMISSION_NAMES = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "send_messages_in_threads": N_("Send Messages in Threads"),
    "attach_files": N_("Attach Files"),
    "create_public_threads": N_("Create Public Threads"),
    "connect": N_("Connect"),
}


def refusal(reason: Enum, t: Voice) -> str:
    return t(RULES_REFUSALS.get(reason, reason.value))


def missing_permissions(names: Iterable[str], t: Voice) -> str:
    listed = _permissions(names, t)
    return t("I need these permissions in this channel: {names}. Ask a moderator for them.", names=listed)


def cannot_post_in(channel_id: int, missing: Iterable[str], t: Voice) -> str:
    return t(
        "To post in {channel} I need these permissions there: {names}. Nothing was changed.",
        channel=f"<#{channel_id}>",
        names=_permissions(missing, t),
    )


def _permissions(names: Iterable[str], t: Voice) -> str:
    return ", ".join(f"**{t(PERMISSION_NAMES[name])}**" for name in names)


def pointer(sentence: str, venue: Venue, t: Voice) -> Screen:
    return signpost(sentence, link(venue.url, t("Go to the game")))


def signpost(sentence: str, *links: Part) -> Screen:
    """Make a screen of a sentence, with the links that lead on from it, if there are any."""
    return stacked(text(sentence), *(row(*each) for each in in_rows(links, 5)))


def confirmation(question: str, label: str, custom_id: str, t: Voice) -> Screen:
    way_out = "-# " + t("If not, just dismiss this message.")
    return stacked(text(question, way_out), row(button(custom_id, label, style=Style.DANGER)))
