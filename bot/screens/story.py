"""The panel's three lines: whose turn it is, what to do or what is showing, and what has just happened.

Each must fit one line of a phone in every language, or the pool would move. A browser test holds that.
"""

from bot.game.pieces import Luck, Token
from bot.game.state import Step
from bot.game.view import View
from bot.locales import N_, Voice
from bot.screens import words
from bot.screens.pool import slot_name
from bot.table.events import Event, Happening
from bot.table.players import Computer, Person
from bot.table.view import TableView

_NEWS = {
    Happening.PLACED: N_("{player} placed {token}"),
    Happening.KEPT: N_("{player} kept {token}"),
    Happening.PUT_BACK: N_("{player} is exchanging"),
    Happening.DECLINED: N_("{player} left a match"),
    Happening.MISSED: N_("{player}: no match"),
    Happening.HALF_MISSED: N_("{player}: one of two fits"),
    Happening.EXCHANGE_WON: N_("{player} won the exchange"),
    Happening.EXCHANGE_LOST: N_("{player} lost the exchange"),
    Happening.CALLED: N_("📣 **PSTRO!** by {player}. Last round!"),
    Happening.TIMED_OUT: N_("⏰ {player} ran out of time"),
    Happening.AWAY: N_("💤 {player} is away"),
    Happening.BACK: N_("👋 {player} is back"),
    Happening.LEFT: N_("🚪 {player} left"),
    Happening.NEW_HOST: N_("👑 {player} hosts"),
    Happening.WANTS_TO_STOP: N_("✋ {player} asks for `/pstro stop`"),
}
_OUT_OF_TURN = (Happening.LEFT, Happening.NEW_HOST, Happening.BACK, Happening.WANTS_TO_STOP)
_SHORT_NEWS = (Happening.PLACED, Happening.KEPT, Happening.MISSED, Happening.DECLINED, Happening.PUT_BACK)


def heading(view: TableView, game: View, bot_id: int, t: Voice) -> str:
    assert game.dice
    who = words.name(view, game.active, t)
    # The first mention is always the player to move.
    who = f"{who} {words.mention(bot_id)}" if isinstance(view.players[game.active], Computer) else f"👉 {who}"
    return f"**{who} 🎲 {words.EMOJI[game.dice.colour]}{words.LUCK[game.dice.luck]}**"


def prompt(view: TableView, game: View, t: Voice) -> str:
    assert game.dice
    mover = view.players[game.active]
    if view.waiting:
        return t("💤 Nobody is here. I wait 15 minutes.")
    if game.step is Step.REVEAL:
        return _showing(game, game.misses + game.matches, t)
    showing = _showing(game, game.misses or game.matches[:1], t) if game.misses or game.matches else ""
    if not isinstance(mover, Person):
        return showing or t("is choosing a token…")
    if mover.aiming_multi:
        return t("**Tap a field** for your 🌈 Multi.")
    wanted = words.colour(game.named or game.dice.colour, t)
    match game.step:
        case Step.PICK if game.dice.luck is Luck.MULTI:
            return t("**Take any token** above.")
        case Step.PICK if game.dice.luck is Luck.PSTRO:
            return t("**Flip two.** Find {wanted} or 🌈.", wanted=wanted)
        case Step.PICK:
            return t("**Flip a token.** Find {wanted} or 🌈.", wanted=wanted)
        case Step.SECOND_PICK:
            return t("{showing}. **Flip one more.**", showing=showing)
        case Step.DECLARE:
            return t("**Which colour** will you look for?")
        case Step.GUESS:
            return t("**Flip a hidden one:** {wanted} or 🌈.", wanted=wanted)
    return t("{showing}. **Tap its field.**", showing=showing)


def news(view: TableView, game: View, t: Voice) -> str:
    events = view.events
    exchanging = game.step in (Step.DECLARE, Step.GUESS)
    waiting_match = game.matches[1:] if game.hand else game.matches if exchanging else ()
    about_a_seat = bool(events) and events[-1].what in _OUT_OF_TURN  # the next move would replace it unseen
    if waiting_match and not about_a_seat:
        return t("Waiting: {showing}", showing=_showing(game, waiting_match, t))
    if game.step is Step.SECOND_PICK and game.dice and not about_a_seat:
        return t("Find {wanted} or 🌈.", wanted=words.colour(game.dice.colour, t))
    if not events:
        return t("Tokens never move. Remember them!")
    last = events[-1]
    if last.what is Happening.EXCHANGE_LOST and game.step is Step.REVEAL and game.matches:
        return t("The exchange is lost. The other match waits.")
    if last.slot is not None and isinstance(game.pool[last.slot], Token):
        return t("Put back: {showing}", showing=_showing(game, (last.slot,), t))
    if last.what is Happening.NEW_HOST:
        return ". ".join(_tell(view, event, t) for event in events[-2:])
    if game.caller is not None and last.what in _SHORT_NEWS:
        return t("📣 Last round! {news}", news=_tell(view, last, t, briefly=True))
    return _tell(view, last, t)


def early_news(view: TableView, t: Voice) -> list[str]:
    """Give the news as small print for the hourglass, which has no panel."""
    return [f"-# {_tell(view, event, t)}" for event in view.events]


def _tell(view: TableView, event: Event, t: Voice, *, briefly: bool = False) -> str:
    token = event.token and (words.EMOJI[event.token] if briefly else words.colour(event.token, t))
    return t(_NEWS[event.what], player=words.name(view, event.seat, t), token=token or "")


def _showing(game: View, slots: tuple[int, ...], t: Voice) -> str:
    tokens = [Token(game.pool[slot]) for slot in slots]
    if len(slots) == 2 and tokens[0] is tokens[1]:
        (first, second), token = map(slot_name, slots), words.colour(tokens[0], t)
        return t("{first} and {second} are {token}", first=first, second=second, token=token)
    return ", ".join(
        t("{slot} is {token}", slot=slot_name(slot), token=words.colour(token, t))
        for slot, token in zip(slots, tokens, strict=True)
    )
