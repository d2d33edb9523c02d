"""Short private answers: why something was refused, and "are you sure?"."""

from collections.abc import Iterable
from enum import Enum, auto

from bot.engine.venue import Venue
from bot.game.moves import Refusal
from bot.locales import N_, Voice
from bot.night.refusals import NightRefusal
from bot.screens.parts import Screen, Style, button, link, notice, row, text
from bot.table.refusals import TableRefusal


class RequestRefusal(Enum):
    """The reasons for refusing a request that are neither the rules', a table's nor a night's."""

    UNKNOWN_BUTTON = auto()
    UNKNOWN_COMMAND = auto()
    OLD_COPY = auto()
    WAS_PAUSED = auto()
    TOO_FAST = auto()
    TRY_AGAIN = auto()
    RESTARTING = auto()
    SERVERS_ONLY = auto()
    MANAGERS_ONLY = auto()
    DID_NOT_PLAY = auto()
    THREAD_LOCKED = auto()
    PLAYERS_ONLY = auto()
    JUST_REPOSTED = auto()
    NOT_IN_THREAD = auto()
    NO_THREADS_HERE = auto()
    TOO_MANY_THREADS = auto()
    DISCORD_FAILING = auto()
    CANNOT_POST = auto()
    BROKEN = auto()
    NOT_SAVED = auto()
    DMS_CLOSED = auto()
    OWN_STATS_ONLY = auto()
    DAY_NOT_OVER = auto()
    NO_REPLAY = auto()


REASONS: dict[Enum, str] = {
    Refusal.GAME_OVER: N_("This game is over. `/pstro start` opens a new one."),
    Refusal.STILL_STUDYING: N_("Wait for the hourglass: everyone is still learning their cards."),
    Refusal.HAS_LEFT: N_("You have left this game."),
    Refusal.NOT_YOUR_TURN: N_("It is not your turn yet."),
    Refusal.REVEALING: N_("One moment: everyone is looking at the flipped token."),
    Refusal.TOKEN_IN_HAND: N_("You are holding a token. First choose what to do with it, under the pool."),
    Refusal.NAME_A_COLOUR: N_("First choose a colour, under the pool."),
    Refusal.NOT_NOW: N_("You cannot do that right now. The message under the pool says what to do."),
    Refusal.NO_SUCH_PLACE: N_("There is no such place in this game."),
    Refusal.SLOT_EMPTY: N_("That token has been taken. Pick another one."),
    Refusal.ALREADY_PICKED: N_("You have just flipped that one. Pick a different token."),
    Refusal.NEEDS_FACE_DOWN: N_("For an exchange, flip a token that lies face down."),
    Refusal.FIELD_TAKEN: N_("That field is taken. Choose an empty one."),
    Refusal.NOTHING_TO_PLACE: N_("You have no kept Multi."),
    TableRefusal.CHANNEL_BUSY: N_(
        "There is already a game here. Its players can bring it back into sight with `/pstro table`."
    ),
    TableRefusal.NO_GAME_HERE: N_("There is no game in this channel. `/pstro start` opens one."),
    TableRefusal.NOT_SEATED: N_("You are not playing in this game."),
    TableRefusal.ALREADY_SEATED: N_("You already have a seat."),
    TableRefusal.ALREADY_READY: N_("You are ready. We are waiting for the others."),
    TableRefusal.ALREADY_BEGUN: N_("This game has already begun."),
    TableRefusal.TABLE_FULL: N_("The table is full: four players is the most."),
    TableRefusal.TOO_FEW: N_("It takes two to play. Wait for a friend to join, or add a computer."),
    TableRefusal.HOST_ONLY: N_("Only the host 👑 can do that."),
    TableRefusal.HOST_BEGINS: N_("Only the host 👑 can begin, unless they have been idle for two minutes."),
    TableRefusal.REMOVED: N_("The host has removed you from this game."),
    TableRefusal.NOBODY_TO_REMOVE: N_("There is nobody else in this lobby."),
    TableRefusal.TOO_MANY_GAMES: N_("You are already in five games. Finish or leave one of them first."),
    TableRefusal.NOT_AWAY: N_("You are not away, so there is nothing to do."),
    TableRefusal.NO_TOKEN_IN_HAND: N_(
        "You have no token in hand. For a kept Multi, press its 🌈 button first."
    ),
    TableRefusal.MAY_NOT_STOP: N_(
        "Only the host, or someone who can manage messages, can stop the game. "
        "`/pstro leave` takes you out of it."
    ),
    TableRefusal.HOURGLASS_OVER: N_("The hourglass has run out. Now it is up to your memory!"),
    TableRefusal.STALE: N_("The game has moved on since that button was shown. Look at the table again."),
    RequestRefusal.NOT_SAVED: N_(
        "My storage is not working just now, so nothing has changed. Try again in a moment."
    ),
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
    RequestRefusal.UNKNOWN_BUTTON: N_("I do not know that button. `/pstro table` shows the game afresh."),
    RequestRefusal.UNKNOWN_COMMAND: N_(
        "I did not understand that command. Please pick it from the list again."
    ),
    RequestRefusal.OLD_COPY: N_("That is an old copy of the table. Use the newest one."),
    RequestRefusal.WAS_PAUSED: N_(
        "The game was paused because I could not post in its channel. I am starting it again: try once more."
    ),
    RequestRefusal.TOO_FAST: N_("That is a lot at once. Wait a few seconds and try again."),
    RequestRefusal.TRY_AGAIN: N_("That took me too long. Please try again."),
    RequestRefusal.RESTARTING: N_("I am restarting. Your game is safe: try again in a moment."),
    RequestRefusal.SERVERS_ONLY: N_("That works only in a server's channel."),
    RequestRefusal.MANAGERS_ONLY: N_("Only someone with the Manage Server permission can do that."),
    RequestRefusal.DID_NOT_PLAY: N_("That is for those who played in this game."),
    RequestRefusal.THREAD_LOCKED: N_("This thread is locked, so I cannot post here until it is unlocked."),
    RequestRefusal.PLAYERS_ONLY: N_(
        "Only this game's players, or someone who can manage messages, can do that."
    ),
    RequestRefusal.JUST_REPOSTED: N_("The table has only just been posted. Give it a few seconds."),
    RequestRefusal.NOT_IN_THREAD: N_(
        "I am not in this private thread. Mention me here to add me, then try again."
    ),
    RequestRefusal.NO_THREADS_HERE: N_(
        "Threads can be opened only in a server's text channel, and this is not one."
    ),
    RequestRefusal.TOO_MANY_THREADS: N_(
        "This server has as many open threads as Discord allows. Close a few first."
    ),
    RequestRefusal.DISCORD_FAILING: N_("Discord is not taking my messages just now. Try again in a moment."),
    RequestRefusal.CANNOT_POST: N_(
        "Discord does not let me post here. Ask a moderator to check my permissions."
    ),
    RequestRefusal.DMS_CLOSED: N_(
        "This is played in your DMs, and I cannot write to you. Tap the server's name, open **Privacy "
        "Settings** and allow **Direct Messages**, then ask again. No try has been used."
    ),
    RequestRefusal.OWN_STATS_ONLY: N_(
        "Here I show only your own stats. For someone else's, ask on a server."
    ),
    RequestRefusal.DAY_NOT_OVER: N_(
        "This replay would give the deal away. It opens when its day is over, and your own try too."
    ),
    RequestRefusal.NO_REPLAY: N_("I no longer have this game's moves, so I cannot replay it."),
    RequestRefusal.BROKEN: N_("Sorry, something went wrong on my side. Please try again."),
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


def refusal(reason: Enum, t: Voice) -> Screen:
    return notice(t(REASONS[reason]))


def missing_permissions(names: Iterable[str], t: Voice) -> str:
    listed = ", ".join(f"**{t(PERMISSION_NAMES[name])}**" for name in names)
    return t("I need these permissions in this channel: {names}. Ask a moderator for them.", names=listed)


def pointer(sentence: str, venue: Venue, t: Voice) -> Screen:
    return Screen([text(sentence), row(link(venue.url, t("Go to the game")))])


def confirmation(question: str, label: str, custom_id: str, t: Voice) -> Screen:
    way_out = "-# " + t("If not, just dismiss this message.")
    return Screen([text(question, way_out), row(button(custom_id, label, style=Style.DANGER))])
