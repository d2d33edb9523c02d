"""The names of things, the same on every screen."""

from bot.computer.memory import Level
from bot.game.pieces import Board, Token, Variant
from bot.locales import Voice, later
from bot.table.state import Language, TableState

EMOJI = {
    Token.RED: "❤️",
    Token.ORANGE: "🔶",
    Token.YELLOW: "⭐",
    Token.GREEN: "🍀",
    Token.BLUE: "🔵",
    Token.PURPLE: "🟪",
    Token.MULTI: "🌈",
}
FACE_DOWN, GAP, EMPTY_FIELD = "❔", "▪️", "⬜"

COLOUR_NAMES = {
    Token.RED: later("red"),
    Token.ORANGE: later("orange"),
    Token.YELLOW: later("yellow"),
    Token.GREEN: later("green"),
    Token.BLUE: later("blue"),
    Token.PURPLE: later("purple"),
    Token.MULTI: later("Multi"),
}
LEVEL_NAMES = {Level.EASY: later("easy"), Level.NORMAL: later("normal"), Level.HARD: later("hard")}
VARIANT_NAMES = {Variant.EASY: later("easy (4 fields)"), Variant.HARD: later("hard (9 fields)")}
LANGUAGE_NAMES = {Language.EN: "English", Language.PL: "polski"}

_COMPUTER_NAMES = ("Robo", "Pixel", "Bit")
# Follows every mention, so that a right-to-left nickname cannot reorder the rest of its line.
_LEFT_TO_RIGHT = "\u200e"


def mention(user_id: int) -> str:
    return f"<@{user_id}>{_LEFT_TO_RIGHT}"


def name(state: TableState, seat: int, t: Voice) -> str:
    """People are only ever mentioned, so no nickname reaches a message as text."""
    player = state.players[seat]
    if player.level:
        return f"🤖 {_COMPUTER_NAMES[sum(1 for other in state.players[:seat] if other.level)]}"
    return t("a former player") if player.user_id is None else mention(player.user_id)


def name_and_level(state: TableState, seat: int, t: Voice) -> str:
    level = state.players[seat].level
    return name(state, seat, t) + (f" ({t(LEVEL_NAMES[level])})" if level else "")


def colour(token: Token, t: Voice) -> str:
    return f"{EMOJI[token]} {t(COLOUR_NAMES[token])}"


def seconds(count: int, t: Voice) -> str:
    return t.plural("{n} second", "{n} seconds", count)


def coordinate(index: int, columns: int) -> str:
    return f"{chr(ord('A') + index // columns)}{index % columns + 1}"


def side_of(board: Board) -> int:
    return 2 if len(board) == Variant.EASY.fields else 3


def spell_out(board: Board, t: Voice) -> str:
    """A card or board row by row, for alt text."""
    names = [t(COLOUR_NAMES[token]) if token else t("empty") for token in board]
    side = side_of(board)
    return "; ".join(", ".join(names[start : start + side]) for start in range(0, len(names), side))


def channel_url(state: TableState) -> str:
    return f"https://discord.com/channels/{state.guild_id}/{state.channel_id}"
