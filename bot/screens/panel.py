"""The panel under the pool.

A channel is pinned to its bottom, so the panel has one height from the first turn to the last, or the
pool would move. Each action has a place of its own, so that a double tap never lands on another.
"""

from functools import lru_cache
from itertools import starmap

from bot.game.pieces import COLOURS, MAX_PLAYERS, Card, Luck, Token, Variant
from bot.game.state import Step
from bot.game.view import PublicSeat, View
from bot.locales import Voice
from bot.pictures.badges import SEAT_MARKS
from bot.screens import boards, buttons, news, prompt, signs, words
from bot.screens.cue import Cue, Task, cue_for
from bot.screens.parts import Part, Screen, Style, button, in_rows, row, text
from bot.table.events import Event, Happening
from bot.table.players import Person
from bot.table.view import TableView

# Discord does not collapse these spaces. The first two are as wide as a digit and an emoji.
_NO_DIGIT, _NO_MARK, _THIN = "\u2007", "\u2003\u2009\u200a", "\u2009"
_MULTI = words.EMOJI[Token.MULTI]

Rows = list[list[Part]]


def panel(view: TableView, bot_id: int, t: Voice, known_card: Card | None = None) -> Screen:
    """Draw the panel. It advises by the mover's card if that is open, or is the `known_card` of a lesson."""
    game = view.game
    assert game
    mover, cue = view.players[game.active], None
    if isinstance(mover, Person) and not view.waiting:
        cue = cue_for(game, mover.aiming_multi, game.seats[game.active].card or known_card)
    # No other name stands between the mover's and their board, so the news comes last.
    above = text(prompt.dice_line(view, game, bot_id, t), prompt.mover_line(view, game, cue, t))
    below = text(*(f"-# {line}" for line in (*_other_boards(view, game, t), news.news(view, game, cue, t))))
    return Screen([above, *starmap(row, _rows(view, game, cue, t)), below])


def reminder(view: TableView, user_id: int, in_dm: bool, t: Voice) -> Screen:
    sentence = t(
        "⏰ {player}, it is your turn in Pstro! Half of your time is gone ({left} s left).",
        player=words.mention(user_id),
        left=view.options.turn_timer // 2,
    )
    return Screen(plain=f"{sentence} <#{view.venue.channel_id}>" if in_dm else sentence, notifies=True)


def _rows(view: TableView, game: View, cue: Cue | None, t: Voice) -> Rows:
    """Draw the mover's board as rows of buttons, with the turn's other buttons beside and below it."""
    seat, task, coordinates = game.seats[game.active], cue.task if cue else None, view.options.coordinates

    def field_id(field: int) -> str:
        if cue is None or seat.board[field]:
            return buttons.LOOK(view.id, field)
        if task is Task.PLACE_MULTI:
            return buttons.PLACE_MULTI(view.id, field)
        return buttons.PLACE(view.id, view.step_number, field) if game.hand else buttons.LOOK(view.id, field)

    lit = cue.fields if cue else ()
    board = boards.field_rows(game.active, seat.board, seat.card, field_id, coordinates=coordinates, lit=lit)
    if cue and task is Task.NAME_COLOUR:
        beside = _colour_rows(view, cue, len(board), t)
        # The board is dimmed, or its tokens would pass for colours to pick. The colours' names need its room.
        board = [[] if coordinates else [each | {"disabled": True} for each in fields] for fields in board]
    else:
        beside = _turn_buttons(view, game, task, len(board), t)

    last_row = [button(buttons.SHOW_BOARD(view.id), t("See my board"))]
    if any(other.away and not other.left for other in game.seats):
        last_row.append(button(buttons.COME_BACK(view.id), t("I'm back"), style=Style.GO))
    if cue and game.step is Step.DECIDE and task is not Task.PLACE_MULTI:
        exchange = buttons.EXCHANGE(view.id, view.step_number)
        last_row.append(button(exchange, t("Exchange"), style=_light(task is Task.EXCHANGE)))
    return [*map(list.__add__, board, beside), last_row]


def _turn_buttons(view: TableView, game: View, task: Task | None, height: int, t: Voice) -> Rows:
    """Draw what stands beside each row of the board."""
    assert game.dice
    seat, step, aiming = game.seats[game.active], (view.id, view.step_number), task is Task.PLACE_MULTI
    rows: Rows = [[] for _ in range(height)]
    if seat.kept:
        under_the_finger = game.step is Step.GUESS  # a colour's button has just been here
        off = not task or aiming or under_the_finger or None not in seat.board
        style = _light(task is Task.USE_MULTI)
        label = f"{_MULTI}{_THIN}{seat.kept}"  # as an emoji with a label it is too wide for a helped board
        rows[0].append(button(buttons.AIM_MULTI(view.id), label, style=style, disabled=off))
    if task and game.step is Step.SECOND_PICK:
        rows[0].append(button(buttons.PASS(*step), t("Skip"), disabled=aiming))
    deciding = bool(task) and game.step is Step.DECIDE
    may_keep, may_leave = deciding and game.hand is Token.MULTI, deciding and game.dice.luck is Luck.PSTRO
    # A second match follows at once on one that is left, and must not be left by the same double tap.
    just_left = bool(view.events) and view.events[-1] == Event(Happening.DECLINED, game.active)
    if may_keep or (may_leave and height == 2):  # on the easy card the two share a row
        style = _light(task is Task.KEEP)
        rows[1].append(button(buttons.KEEP(*step), t("Keep"), style=style, disabled=aiming or not may_keep))
    if may_leave and not (just_left and may_keep):  # keeping a Multi is never worse, and there is no room
        rows[height - (2 if just_left else 1)].append(
            button(buttons.PASS(*step), t("Leave it"), disabled=aiming)
        )
    if aiming:  # the others stay in their places, so that none comes back under the finger
        rows[len(rows[0]) > 1].append(button(buttons.CANCEL_MULTI(view.id), t("Cancel")))
    return rows


def _colour_rows(view: TableView, cue: Cue, height: int, t: Voice) -> Rows:
    across, spoken = len(COLOURS) // height, view.options.coordinates
    colours = [
        button(
            buttons.DECLARE(view.id, view.step_number, colour),
            t(words.COLOUR_NAMES[colour]) if spoken else "",
            "" if spoken and across > 2 else words.EMOJI[colour],  # three of both would not fit
            _light(colour in cue.colours),
        )
        for colour in COLOURS
    ]
    return in_rows(colours, across)


def _light(lit: bool) -> Style:
    return Style.MAIN if lit else Style.QUIET


def _other_boards(view: TableView, game: View, t: Voice) -> list[str]:
    """Draw the other boards side by side, in the order of play, with their owners' names or animals."""
    others = [(game.active + step) % len(game.seats) for step in range(1, len(game.seats))]
    if not others:
        return []
    # Four players' table on the hard card is a line too tall for a phone, so the animals do for names.
    named = len(game.seats) < MAX_PLAYERS or view.options.variant is Variant.EASY
    columns = [_small_board(seat, game.seats[seat], not named) for seat in others]
    names = f"{_THIN}│{_THIN}".join(words.name(view, seat, t) for seat in others)
    return [names] * named + [*map(_THIN.join, zip(*columns, strict=True))]


@lru_cache(4096)  # a panel shows the same boards click after click
def _small_board(number: int, seat: PublicSeat, with_animal: bool) -> tuple[str, ...]:
    """Draw a board's rows, each with a mark beside it. Beside the name, the marks would make it wrap."""
    state = "🚪" if seat.left else "💤" if seat.away else "📣" if None not in seat.board else ""
    state = state or ("🧸" if seat.card else _NO_MARK)
    blank = _NO_DIGIT + _NO_MARK
    multi = signs.always_plain(_MULTI)  # on a tile it would pass for a field of the board
    kept = blank if seat.left or not seat.kept else f"{'+' if seat.kept == 1 else seat.kept}{multi}"
    rows = boards.small_rows(number, seat.board, seat.card)
    if with_animal:
        before = (_NO_DIGIT + signs.always_plain(SEAT_MARKS[number]), _NO_DIGIT + state, kept)
        return tuple(f"{mark}{_THIN}{fields}" for mark, fields in zip(before, rows, strict=True))
    after = (state + _NO_DIGIT, kept, blank)
    return tuple(f"{fields}{_THIN}{mark}" for fields, mark in zip(rows, after, strict=False))
