"""One step of a replay. Its buttons never change places, so it can be tapped through."""

from functools import partial

from bot.game import moves
from bot.game.scoring import standings
from bot.game.state import Face, Game, Step
from bot.locales import Voice
from bot.pictures.badges import SEAT_MARKS
from bot.pictures.replay import draw_step
from bot.screens import buttons, words
from bot.screens.buttons import ReplayButton
from bot.screens.parts import Part, Picture, Screen, Style, button, in_rows, row, stacked, text
from bot.screens.pool import COLUMNS, pool_parts, slot_name
from bot.screens.result import FIELD_NAMES
from bot.table.moments import Moment, next_mistake
from bot.table.view import TableView


def step(view: TableView, moments: list[Moment], number: int, own_seat: int | None, t: Voice) -> Screen:
    moment, last = moments[number], len(moments) - 1
    game = moment.after

    def to(target: int | None, way: ReplayButton, label: str, emoji: str, style: Style = Style.QUIET) -> Part:
        action = buttons.REPLAY_STEP(view.id, number if target is None else target, way)
        return button(action, label, emoji, style, disabled=target in (None, number))

    draw = partial(draw_step, game, pool_parts(len(game.pool)), COLUMNS, _lit(moment))
    players = " · ".join(f"{SEAT_MARKS[seat]} {words.name(view, seat, t)}" for seat in range(len(game.seats)))
    key = t("Dark tokens lie face down. Beside each animal: the card, then the board.")
    return stacked(
        text(f"### {t('Replay')} ({number + 1}/{last + 1})", *_story(view, moment, t)),
        Picture("replay.png", _describe(game, t), draw, _in_emoji(game)),
        text(f"-# {players}", f"-# {key}"),
        row(
            to(0, ReplayButton.FIRST, "", "⏮️"),
            to(max(number - 1, 0), ReplayButton.BACK, t("Back"), ""),
            to(min(number + 1, last), ReplayButton.NEXT, t("Next"), "", Style.MAIN),
            to(last, ReplayButton.LAST, "", "⏭️"),
        ),
        row(to(next_mistake(moments, own_seat, number), ReplayButton.MISTAKE, t("My next mistake"), "🔎")),
    )


def _story(view: TableView, moment: Moment, t: Voice) -> list[str]:
    game = moment.after
    if moment.seat is None and game.step is Step.STUDY:
        return ["**" + t("The deal") + "**", t("The cards and the pool, before the first turn.")]
    if moment.seat is None:
        scores = (f"{words.name(view, s.seat, t)} · {words.points(s.score, t)}" for s in standings(game))
        return ["**" + t("The end") + "**", *scores]
    dice = ""
    if game.dice:
        rolled = words.colour(game.dice.colour, t) + words.LUCK[game.dice.luck]
        dice = "**" + t("Turn {number}", number=game.turn) + f" 🎲 {rolled}**"
    player = words.name(view, moment.seat, t)
    return [dice, _move(moment, player, t), _mistake(moment, t)]


def _move(moment: Moment, player: str, t: Voice) -> str:
    before = moment.before
    hand = words.colour(before.hand, t) if before.hand else ""
    match moment.move:
        case moves.Flip(slot=slot):
            showing = t("{slot} is {token}", slot=slot_name(slot), token=words.colour(before.pool[slot], t))
            outcome = t("No match.") if slot in moment.after.misses else t("A match!")
            if before.named and before.step is Step.GUESS:
                flips = t("{player} names {token} and flips:", player=player, token=words.EMOJI[before.named])
            else:
                flips = t("{player} flips:", player=player)
            return f"{flips} {showing}. {outcome}"
        case moves.Place(field=field):
            return t(
                "{player} places {token}: {field}.", player=player, token=hand, field=_at(before, field, t)
            )
        case moves.PlaceKept(field=field):
            return t("{player} places a kept 🌈: {field}.", player=player, field=_at(before, field, t))
        case moves.Exchange():
            return t("{player} puts {token} back, to exchange it.", player=player, token=hand)
        case moves.Keep():
            return t("{player} keeps the 🌈 for later.", player=player)
        case moves.Pass() if hand:
            return t("{player} leaves {token} in the pool.", player=player, token=hand)
        case moves.Pass():
            return t("{player} skips the second flip.", player=player)
        case moves.Leave():
            return t("🚪 {player} left", player=player)
        case moves.ComeBack():
            return t("👋 {player} is back", player=player)
    return t("⏰ {player} ran out of time", player=player)


def _at(game: Game, field: int, t: Voice) -> str:
    return t(FIELD_NAMES[len(game.seats[0].card)][field])


def _mistake(moment: Moment, t: Voice) -> str:
    game, slot = moment.before, moment.walked_past
    if slot is not None:
        token = words.colour(game.pool[slot], t)
        return "🔎 " + t("A match had been shown: {token} at {slot}.", token=token, slot=slot_name(slot))
    if moment.mistake and isinstance(moment.move, moves.Place):
        wanted = game.seats[moment.move.seat].card[moment.move.field]
        return "🔎 " + t("The card has {token} there.", token=words.colour(wanted, t))
    return ""


def _lit(moment: Moment) -> list[int]:
    """List the slots to be framed in the picture."""
    if isinstance(moment.move, moves.Flip):
        return [moment.move.slot, *([] if moment.walked_past is None else [moment.walked_past])]
    handled = isinstance(moment.move, moves.Place | moves.Exchange | moves.Keep | moves.Pass)
    return list(moment.before.matches[:1]) if handled and moment.before.hand else []


def _describe(game: Game, t: Voice) -> str:
    boards = " ".join(
        f"{SEAT_MARKS[number]} {words.spell_out(seat.board, t)}." for number, seat in enumerate(game.seats)
    )
    names = [
        "–" if face is Face.GONE else t(words.COLOUR_NAMES[token])
        for token, face in zip(game.pool, game.faces, strict=True)
    ]
    pool = "; ".join(map(", ".join, in_rows(names, COLUMNS)))
    return t("Boards: {boards} The pool, row by row: {pool}.", boards=boards, pool=pool)


def _in_emoji(game: Game) -> str:
    """Draw the step as text, for when Discord refuses a picture in a click's response."""
    lying = [
        words.GAP if face is Face.GONE else words.EMOJI[token]
        for token, face in zip(game.pool, game.faces, strict=True)
    ]
    lines = ["".join(each) for each in in_rows(lying, COLUMNS)]
    for number, seat in enumerate(game.seats):
        rows = zip(words.emoji_rows(seat.card), words.emoji_rows(seat.board), strict=True)
        lines += [SEAT_MARKS[number], *map("\u2003".join, rows)]
    return "\n".join(lines)
