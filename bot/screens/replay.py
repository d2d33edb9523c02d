"""One step of a replay: the deal, a whole turn, or the end.

Only the text at the top changes in height, so at the bottom of a channel the buttons stay under the finger.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bot.game import moves
from bot.game.pieces import Luck
from bot.game.scoring import standings
from bot.game.state import Face, Game, Step
from bot.locales import Voice
from bot.pictures.badges import SEAT_MARKS
from bot.pictures.replay import Marks, draw_step
from bot.screens import buttons, words
from bot.screens.buttons import ReplayButton
from bot.screens.parts import Part, Picture, Screen, Style, button, in_rows, row, stacked, text
from bot.screens.pool import pool_parts
from bot.screens.result import FIELD_NAMES, ending_notes
from bot.screens.words import COLUMNS, slot_name
from bot.table.moments import Deed, Moment, next_highlight, next_mistake
from bot.table.view import TableView


def step(view: TableView, moments: list[Moment], number: int, own_seat: int | None, t: Voice) -> Screen:
    """Draw a step. A turn shows the mover's seat; the deal and the end show the reader's, or the winner's."""
    moment, last = moments[number], len(moments) - 1
    seat = standings(moments[last].after)[0].seat if own_seat is None else own_seat
    if number == 0:
        title, lines = t("The deal"), _deal(view, moment, t)
    elif number == last:
        title, lines = t("The end"), _end(view, moment.after, t)
    else:
        title, lines = t("Turn {number} of {turns}", number=number, turns=last - 1), _turn(view, moment, t)
        seat = moment.before.active

    def to(target: int | None, way: ReplayButton, label: str, emoji: str, style: Style = Style.QUIET) -> Part:
        action = buttons.REPLAY_STEP(view.id, number if target is None else target, way)
        return button(action, label, emoji, style, disabled=target in (None, number))

    return stacked(
        text(f"### {t('Replay')} · {title}", *lines),
        _picture(moment, seat, t),
        row(
            to(0, ReplayButton.FIRST, "", "⏮️"),
            to(max(number - 1, 0), ReplayButton.BACK, t("Back"), ""),
            to(min(number + 1, last), ReplayButton.NEXT, t("Next"), "", Style.MAIN),
            to(last, ReplayButton.LAST, "", "⏭️"),
        ),
        row(
            to(next_mistake(moments, own_seat, number), ReplayButton.MISTAKE, t("My next mistake"), "🔎"),
            to(next_highlight(moments, number), ReplayButton.SKIP, t("Skip misses"), ""),
        ),
    )


def _deal(view: TableView, moment: Moment, t: Voice) -> list[str]:
    key = t(
        "Dark tokens lie face down. Gold frames show what a turn flips and places."
        " Under the animal: that player's card, then their board."
    )
    players = " · ".join(_player(view, seat, t) for seat in range(len(moment.before.seats)))
    return [players, *_story(view, moment, t), f"-# {key}"]


def _turn(view: TableView, moment: Moment, t: Voice) -> list[str]:
    game = moment.before
    assert game.dice
    dice = words.colour(game.dice.colour, t) + words.LUCK[game.dice.luck]
    lines = [f"**{_player(view, game.active, t)} 🎲 {dice}**"]
    if game.seats[game.active].away:  # with everyone away, the turn waits with one of them (H13)
        lines.append(t("💤 {player} is away", player=words.name(view, game.active, t)))
    return lines + _story(view, moment, t)


def _end(view: TableView, game: Game, t: Voice) -> list[str]:
    lines = []
    for standing in standings(game):
        mark = " 🚪" if standing.left else " 🏆" if standing.place == 1 and len(game.seats) > 1 else ""
        lines.append(f"{_player(view, standing.seat, t)} · {words.points(standing.score, t)}{mark}")
    return [*lines, *(f"-# {note}" for note in ending_notes(view, game, t))]


def _player(view: TableView, seat: int, t: Voice) -> str:
    return f"{SEAT_MARKS[seat]} {words.name(view, seat, t)}"


def _story(view: TableView, moment: Moment, t: Voice) -> list[str]:
    """Tell a moment's moves. Most of the mover's lines have no name in them, so the others' come after."""
    lines: list[str] = []
    for deed in sorted(moment.deeds, key=lambda deed: deed.seat != moment.before.active):
        player = words.name(view, deed.seat, t)
        lines += [*_move(deed, moment, t), *_mistake(deed, t), *_news(deed, player, t)]
    if any(isinstance(deed.move, moves.CutShort) for deed in moment.deeds):
        lines.append("✋ " + t("The game stops here."))
    return lines


def _move(deed: Deed, moment: Moment, t: Voice) -> Iterator[str]:
    """Tell what the mover does with the pool and the token in hand."""
    before = deed.before
    hand = words.colour(before.hand, t) if before.hand else ""
    match deed.move:
        case moves.Flip(slot=slot):
            token = words.colour(before.pool[slot], t)
            if before.dice and before.dice.luck is Luck.MULTI and before.step is not Step.GUESS:
                yield t("Takes {slot}: {token}.", slot=slot_name(slot), token=token)
            else:
                flips = t("Flips {slot}: {token}.", slot=slot_name(slot), token=token)
                yield f"{flips} {_outcome(before, missed=slot in deed.after.misses, t=t)}"
        case moves.Place(field=field):
            yield t("Places {token}: {field}.", token=hand, field=_field_name(before, field, t))
        case moves.Exchange() if before.hand:
            later = moment.deeds[moment.deeds.index(deed) :]
            named = next((each.after.named for each in later if isinstance(each.move, moves.Declare)), None)
            if named:
                token, colour = words.EMOJI[before.hand], words.colour(named, t)
                yield t("Exchanges {token} and wants {colour}.", token=token, colour=colour)
            else:  # the turn ended first, or no token was face down (H8)
                yield t("Puts {token} back.", token=hand)
        case moves.Pass():
            yield t("Leaves {token} in the pool.", token=hand) if hand else t("Skips the second flip.")
    if deed.after.seats[deed.seat].kept > before.seats[deed.seat].kept:  # by choice, or at a time-out (H13)
        yield t("Keeps the 🌈 for later.")


def _outcome(before: Game, *, missed: bool, t: Voice) -> str:
    if before.step is Step.GUESS:
        return t("Exchange lost.") if missed else t("Exchange won!")
    return t("No match.") if missed else t("A match!")


def _news(deed: Deed, player: str, t: Voice) -> Iterator[str]:
    """Tell, with the player's name, what can also happen out of turn or what concerns the whole table."""
    seat = deed.after.seats[deed.seat]
    match deed.move:
        case moves.PlaceKept(field=field):
            name = _field_name(deed.before, field, t)
            yield t("{player} places a kept 🌈: {field}.", player=player, field=name)
        case moves.ComeBack():
            yield t("👋 {player} is back", player=player)
        case moves.TimeOut():
            yield t("⏰ {player} ran out of time", player=player)
            if seat.away:
                yield t("💤 {player} is away", player=player)
    if seat.left and not deed.before.seats[deed.seat].left:  # under older rulings, also at a time-out
        yield t("🚪 {player} left", player=player)
    if deed.after.caller != deed.before.caller and len(deed.after.seats) > 1:
        yield "📣 " + t("{player} filled their board first: PSTRO!", player=player)


def _mistake(deed: Deed, t: Voice) -> Iterator[str]:
    if (slot := deed.walked_past) is not None:
        token = words.colour(deed.before.pool[slot], t)
        yield "🔎 " + t("Seen before: {token} at {slot}.", token=token, slot=slot_name(slot))
    if deed.wanted:
        yield "🔎 " + t("The card has {token} there.", token=words.colour(deed.wanted, t))


def _field_name(game: Game, field: int, t: Voice) -> str:
    return t(FIELD_NAMES[len(game.seats[0].card)][field])


def _picture(moment: Moment, seat: int, t: Voice) -> Picture:
    """Picture the pool as the turn found it, with its flips face up, and the board as the turn left it."""
    own = [deed.move for deed in moment.deeds if deed.seat == seat]
    marks = Marks(
        dice=moment.before.dice,
        slots=[move.slot for move in own if isinstance(move, moves.Flip)],
        fields=[move.field for move in own if isinstance(move, moves.Place | moves.PlaceKept)],
        walked_past=[deed.walked_past for deed in moment.deeds if deed.walked_past is not None],
    )
    faces = tuple(Face.UP if slot in marks.slots else face for slot, face in enumerate(moment.before.faces))
    game = replace(moment.after, faces=faces)
    draw = partial(draw_step, game, seat, marks, pool_parts(len(game.pool)), COLUMNS)
    return Picture("replay.png", _describe(game, seat, t), draw, _in_emoji(game, seat))


def _describe(game: Game, seat: int, t: Voice) -> str:
    """Spell out the picture, for its alt text."""
    names = [
        "–" if face is Face.GONE else t(words.COLOUR_NAMES[token])
        for token, face in zip(game.pool, game.faces, strict=True)
    ]
    return t(
        "{mark} Card: {card}. Board: {board}. The pool, row by row: {pool}.",
        mark=SEAT_MARKS[seat],
        card=words.spell_out(game.seats[seat].card, t),
        board=words.spell_out(game.seats[seat].board, t),
        pool="; ".join(map(", ".join, in_rows(names, COLUMNS))),
    )


def _in_emoji(game: Game, seat: int) -> str:
    """Draw the picture as text, for when Discord refuses a picture in a click's response."""
    lying = [
        words.GAP if face is Face.GONE else words.EMOJI[token]
        for token, face in zip(game.pool, game.faces, strict=True)
    ]
    card, board = words.emoji_rows(game.seats[seat].card), words.emoji_rows(game.seats[seat].board)
    pool = map("".join, in_rows(lying, COLUMNS))
    return "\n".join([*pool, SEAT_MARKS[seat], *map("\u2003".join, zip(card, board, strict=True))])
