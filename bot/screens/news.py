"""The panel's last line: which tokens are showing, or else what has just happened.

It must fit one line of a phone in every language, or the pool would move. A browser test holds that.
It names colours in words, since one of our emojis would make the line taller.
"""

from bot.game.pieces import Token
from bot.game.state import Step
from bot.game.view import View
from bot.locales import N_, Voice
from bot.screens import words
from bot.screens.cue import Cue, Task
from bot.table.events import Event, Happening
from bot.table.view import TableView

WARNING_ROUNDS = 3  # before a game in which nothing is placed is scored (H12)

_NEWS = {
    Happening.PLACED: N_("{player} placed {token}"),
    Happening.KEPT: N_("{player} kept a Multi"),
    Happening.PUT_BACK: N_("{player} is exchanging"),
    Happening.DECLINED: N_("{player} left a match"),
    Happening.MISSED: N_("{player}: no match"),
    Happening.HALF_MISSED: N_("{player}: one of two fits"),
    Happening.EXCHANGE_WON: N_("{player} won the exchange"),
    Happening.EXCHANGE_LOST: N_("{player} lost the exchange"),
    Happening.CALLED: N_("{player}: a full board"),
    Happening.TIMED_OUT: N_("⏰ {player} ran out of time"),
    Happening.AWAY: N_("💤 {player} is away"),
    Happening.BACK: N_("👋 {player} is back"),
    Happening.LEFT: N_("🚪 {player} left"),
    Happening.NEW_HOST: N_("👑 {player} hosts"),
}
# These leave room for "Last round!".
_BRIEF_NEWS = _NEWS | {
    Happening.PLACED: N_("{player} got {token}"),
    Happening.EXCHANGE_WON: N_("{player}: a match"),
    Happening.EXCHANGE_LOST: N_("{player}: no match"),
    Happening.TIMED_OUT: N_("⏰ {player}: too late"),
}
_OUT_OF_TURN = (Happening.LEFT, Happening.NEW_HOST, Happening.BACK)


def news(view: TableView, game: View, cue: Cue | None, t: Voice) -> str:
    if view.waiting:
        return t("💤 Nobody is here. I wait 15 minutes.")
    latest = _with_request(view, game, t) if view.voters else _latest(view, game, cue, t)
    return latest if game.caller is None else t("📣 **Last round!** {news}", news=latest).rstrip()


def request(view: TableView, t: Voice) -> str:
    """Say who asks to end the game and how to agree, for as long as they do."""
    if not view.voters:
        return ""
    players = ", ".join(words.name(view, seat, t) for seat in view.voters)
    if view.asked_to_score:
        asked = t("✋ Score this game as it stands? In favour: {players}", players=players)
    else:
        asked = t("✋ Stop this game with no result? In favour: {players}", players=players)
    return f"{asked}\n-# " + t("To agree, use `/pstro stop`. Or just play on.")


def early_news(view: TableView, t: Voice) -> list[str]:
    """Give the news as small print for the hourglass, which has no panel."""
    return [f"-# {_tell(view, event, t)}" for event in view.events]


def _with_request(view: TableView, game: View, t: Voice) -> str:
    """Give the news while someone asks to end the game. Only tokens that are showing matter as much."""
    player, last_round = words.name(view, view.voters[0], t), game.caller is not None
    if slots := game.misses + game.matches:
        showing = _showing(game, slots, t)
        return showing if last_round else t("✋ Stop? {showing}", showing=showing)
    if last_round:
        return t("{player}: `/pstro stop`?", player=player)
    return t("✋ {player} asks for `/pstro stop`", player=player)


def _latest(view: TableView, game: View, cue: Cue | None, t: Voice) -> str:
    last, last_round = view.events[-1] if view.events else None, game.caller is not None
    if last and last.what in _OUT_OF_TURN and game.step is not Step.REVEAL:  # the next move would replace it
        if last.what is Happening.NEW_HOST and len(view.events) > 1 and not last_round:
            leaver, host = (words.name(view, event.seat, t) for event in view.events[-2:])
            return t("🚪 {leaver} left. 👑 {host} hosts", leaver=leaver, host=host)
        return _tell(view, last, t)
    if cue and cue.task is Task.EXCHANGE and len(game.matches) == 1 and not last_round:
        return t("{showing}, but no field needs it", showing=_showing(game, game.matches, t))
    if showing := game.misses + game.matches:
        return _showing(game, showing, t)
    if last and last.slot is not None and isinstance(game.pool[last.slot], Token):
        return t("Put back: {showing}", showing=_showing(game, (last.slot,), t))
    if (
        view.quiet_rounds_left <= WARNING_ROUNDS
        and not last_round
        and not (last and last.what is Happening.AWAY)
    ):
        return t.plural(
            "⚠️ Place a token, or it ends in {n} round",
            "⚠️ Place a token, or it ends in {n} rounds",
            view.quiet_rounds_left,
        )
    if last:
        return _tell(view, last, t)
    return "" if last_round else t("Tokens never move. Remember them!")


def _tell(view: TableView, event: Event, t: Voice) -> str:
    wording = _BRIEF_NEWS if view.game and view.game.caller is not None else _NEWS
    token = t(words.COLOUR_NAMES[event.token]) if event.token else ""
    return t(wording[event.what], player=words.name(view, event.seat, t), token=token)


def _showing(game: View, slots: tuple[int, ...], t: Voice) -> str:
    tokens = [t(words.COLOUR_NAMES[Token(game.pool[slot])]) for slot in slots]
    names = [*map(words.slot_name, slots)]
    if len(slots) == 2 and tokens[0] == tokens[1]:
        return t("{first} and {second} are {token}", first=names[0], second=names[1], token=tokens[0])
    return ", ".join(
        t("{slot} is {token}", slot=slot, token=token) for slot, token in zip(names, tokens, strict=True)
    )
