"""The names of things, the same on every screen."""

from collections.abc import Sequence
from math import isqrt

from bot.computer.memory import Level
from bot.game.pieces import Board, Luck, Token, Variant
from bot.locales import N_, Voice
from bot.screens.parts import T, in_rows
from bot.table.players import Computer, Person
from bot.table.view import TableView

EMOJI = {
    Token.RED: "❤️",
    Token.ORANGE: "🔶",
    Token.YELLOW: "⭐",
    Token.GREEN: "🍀",
    Token.BLUE: "🔵",
    Token.PURPLE: "🟪",
    Token.MULTI: "🌈",
}
COLUMNS = 5  # of the pool
FACE_DOWN, GAP, EMPTY_FIELD = "❓", "▪️", "🔲"  # these show on the light theme and on the dark one
LUCK = {Luck.GREY: "", Luck.PSTRO: " + PSTRO!", Luck.MULTI: " + MULTI"}

COLOUR_NAMES = {
    Token.RED: N_("red"),
    Token.ORANGE: N_("orange"),
    Token.YELLOW: N_("yellow"),
    Token.GREEN: N_("green"),
    Token.BLUE: N_("blue"),
    Token.PURPLE: N_("purple"),
    Token.MULTI: N_("Multi"),
}
LEVEL_NAMES = {Level.EASY: N_("easy"), Level.NORMAL: N_("normal"), Level.HARD: N_("hard")}
VARIANT_NAMES = {Variant.EASY: N_("easy (4 fields)"), Variant.HARD: N_("hard (9 fields)")}

_COMPUTER_NAMES = ("Robo", "Pixel", "Bit")
# Follows every mention, so that a right-to-left nickname cannot reorder the rest of its line.
_LEFT_TO_RIGHT = "\u200e"


def mention(user_id: int) -> str:
    return f"<@{user_id}>{_LEFT_TO_RIGHT}"


def name(view: TableView, seat: int, t: Voice) -> str:
    """Name a seat. People are only ever mentioned, so no nickname reaches a message as text."""
    player = view.players[seat]
    if isinstance(player, Computer):
        return f"🤖 {_COMPUTER_NAMES[sum(isinstance(other, Computer) for other in view.players[:seat])]}"
    return mention(player.user_id) if isinstance(player, Person) else t("a former player")


def name_and_level(view: TableView, seat: int, t: Voice) -> str:
    player = view.players[seat]
    level = f" ({t(LEVEL_NAMES[player.level])})" if isinstance(player, Computer) else ""
    return name(view, seat, t) + level


def colour(token: Token, t: Voice) -> str:
    return f"{EMOJI[token]} {t(COLOUR_NAMES[token])}"


def points(count: int, t: Voice) -> str:
    return t.plural("{n} point", "{n} points", count)


def place(number: int) -> str:
    """Begin a line of a ranking. The backslash stops Discord from renumbering shared places as a list."""
    return f"{number}\\."


def coordinate(index: int, columns: int) -> str:
    """Name a slot or a field, such as D4."""
    return f"{chr(ord('A') + index // columns)}{index % columns + 1}"


def slot_name(slot: int) -> str:
    return coordinate(slot, COLUMNS)


def rows_of(fields: Sequence[T]) -> list[list[T]]:
    """Split what stands for the fields of a board into its rows."""
    return in_rows(fields, isqrt(len(fields)))


def emoji_rows(board: Board) -> tuple[str, ...]:
    return tuple(map("".join, rows_of([EMOJI[token] if token else EMPTY_FIELD for token in board])))


def field_by_field(board: Board, t: Voice) -> str:
    """Name each field and its colour, for those who read no picture and no emoji."""
    return ", ".join(
        f"{coordinate(field, isqrt(len(board)))} {t(COLOUR_NAMES[token]) if token else t('empty')}"
        for field, token in enumerate(board)
    )


def spell_out(board: Board, t: Voice) -> str:
    """Spell out a card or a board row by row, for alt text."""
    names = [t(COLOUR_NAMES[token]) if token else t("empty") for token in board]
    return "; ".join(map(", ".join, rows_of(names)))
