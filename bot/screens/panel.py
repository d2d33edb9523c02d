"""The panel under the pool.

A channel is pinned to its bottom, so the panel has one height from the first turn to the last, or the
pool would move. Each action has a place of its own, so that a double tap never lands on another.
"""

from bot.game.pieces import COLOURS, Luck, Token
from bot.game.state import Step
from bot.game.view import PublicSeat, View
from bot.locales import Voice
from bot.screens import buttons, story, words
from bot.screens.parts import Part, Screen, Style, button, in_rows, row, text
from bot.screens.private import field_rows
from bot.table.events import Event, Happening
from bot.table.players import Person
from bot.table.view import TableView

# Discord does not collapse these spaces.
_NO_MARK, _BETWEEN_BOARDS, _BETWEEN_NAMES = "\u2003\u2009\u200a", "\u2009", "\u2009│\u2009"


def panel(view: TableView, bot_id: int, t: Voice) -> Screen:
    game = view.game
    assert game
    heading = story.heading(view, game, bot_id, t)
    lines = text(heading, story.prompt(view, game, t), f"-# {story.news(view, game, t)}")
    return Screen([lines, *(row(*each) for each in _rows(view, game, t)), *_other_boards(view, game, t)])


def reminder(view: TableView, user_id: int, in_dm: bool, t: Voice) -> Screen:
    sentence = t(
        "⏰ {player}, it is your turn in Pstro! Half of your time is gone ({left} s left).",
        player=words.mention(user_id),
        left=view.options.turn_timer // 2,
    )
    return Screen(plain=f"{sentence} <#{view.venue.channel_id}>" if in_dm else sentence, notifies=True)


def _rows(view: TableView, game: View, t: Voice) -> list[list[Part]]:
    """Draw the mover's board as rows of buttons, with the turn's other buttons beside and below it."""
    assert game.dice
    mover, seat = view.players[game.active], game.seats[game.active]
    playing = isinstance(mover, Person) and not view.waiting
    aiming = isinstance(mover, Person) and mover.aiming_multi
    deciding = playing and game.step is Step.DECIDE and not aiming

    step = view.id, view.step_number
    last_row = [button(buttons.SHOW_BOARD(view.id), t("My board"))]
    if any(other.away and not other.left for other in game.seats):
        last_row.append(button(buttons.COME_BACK(view.id), t("I'm back"), style=Style.GO))
    if deciding:
        last_row.append(button(buttons.EXCHANGE(*step), t("Exchange"), style=Style.MAIN))
    if playing and game.step is Step.DECLARE and not aiming:
        return [*_colour_rows(view, len(words.rows_of(seat.board)), t), last_row]

    def field_id(field: int) -> str:
        return buttons.PLACE_MULTI(view.id, field) if aiming else buttons.PLACE(*step, field)

    usable = playing and (aiming or game.hand is not None)
    rows = field_rows(seat.board, field_id, view.options.coordinates, disabled=not usable)
    if seat.kept:
        label = f"{seat.kept}🌈" if seat.kept > 1 else "🌈" + t("Multi")
        under_the_finger = game.step is Step.GUESS and len(rows) == 2  # a colour's button has just been here
        off = aiming or under_the_finger or not playing or None not in seat.board
        rows[0].append(button(buttons.AIM_MULTI(view.id), label, disabled=off))
    if playing and game.step is Step.SECOND_PICK:
        rows[0].append(button(buttons.PASS(*step), t("Skip")))
    elif aiming and (game.hand or game.step is Step.DECLARE):
        rows[0].append(button(buttons.CANCEL_MULTI(view.id), t("Cancel")))
    may_keep, may_leave = deciding and game.hand is Token.MULTI, deciding and game.dice.luck is Luck.PSTRO
    # A second match follows at once on one that is left, and must not be left by the same double tap.
    just_left = bool(view.events) and view.events[-1] == Event(Happening.DECLINED, game.active)
    leave_in = len(rows) - (2 if just_left else 1)
    if may_keep or (may_leave and len(rows) == 2):  # on the easy card the two share a row
        rows[1].append(button(buttons.KEEP(*step), t("Keep"), style=Style.MAIN, disabled=not may_keep))
    if may_leave and not (just_left and may_keep):  # keeping a Multi is never worse, and there is no room
        rows[leave_in].append(button(buttons.PASS(*step), t("Leave it")))
    return [*rows, last_row]


def _colour_rows(view: TableView, rows: int, t: Voice) -> list[list[Part]]:
    across, spoken = len(COLOURS) // rows, view.options.coordinates
    colours = [
        button(
            buttons.DECLARE(view.id, view.step_number, colour),
            t(words.COLOUR_NAMES[colour]) if spoken else "",
            "" if spoken and across > 2 else words.EMOJI[colour],  # three of both would not fit
        )
        for colour in COLOURS
    ]
    return in_rows(colours, across)


def _other_boards(view: TableView, game: View, t: Voice) -> list[Part]:
    """Draw the other boards side by side under their owners' names, in the order of play."""
    others = [(game.active + step) % len(game.seats) for step in range(1, len(game.seats))]
    if not others:
        return []
    columns = [
        map(str.__add__, words.emoji_rows(game.seats[seat].board), _marks(game.seats[seat]))
        for seat in others
    ]
    names = _BETWEEN_NAMES.join(words.name(view, seat, t) for seat in others)
    return [text(*(f"-# {line}" for line in (names, *map(_BETWEEN_BOARDS.join, zip(*columns, strict=True)))))]


def _marks(seat: PublicSeat) -> tuple[str, str, str]:
    """Give the status marks that stand beside a board's rows. Beside the name, they would make it wrap."""
    state = "🚪" if seat.left else "💤" if seat.away else "📣" if None not in seat.board else _NO_MARK
    kept = "" if seat.left or not seat.kept else f"+{seat.kept}🌈"
    return f"\u2009{state}", f"\u2009{kept or _NO_MARK}", f"\u2009{_NO_MARK}"
