"""What one player alone is shown: their card, and their board."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from math import isqrt

from bot.game.pieces import Board, Card
from bot.locales import Voice
from bot.pictures.game import draw_card
from bot.screens import buttons, words
from bot.screens.parts import Part, Picture, Screen, Style, button, in_rows, link, row, stacked, text


@dataclass(frozen=True, slots=True)
class Frame:
    """What a private screen knows of its game. None of it changes with the turns, which would cost edits."""

    game_id: int
    coordinates: bool
    table_url: str | None


def envelope(t: Voice) -> Screen:
    """Draw the message sent ahead of a card, so that its id is saved before the card goes in."""
    return Screen(plain=t("🌈 Here comes your Pstro! card."), notifies=True)


def card(frame: Frame, secret: Card, clock: str, ready: bool, helped: bool, t: Voice) -> Screen:
    """Draw a secret card. After Ready it is in emoji, as an upload in a click's response may be refused."""
    waiting = t("✅ You are ready. Waiting for the others.")
    advice = waiting if ready else t("Remember which colour goes where.")
    if helped:
        advice += " 🧸 " + t("During the game, **My board** shows it too.")
    ready_button = button(buttons.READY(frame.game_id), t("Ready"), style=Style.GO, disabled=ready)
    return stacked(
        text(t("**Your secret card**"), clock, f"-# {advice}", _in_words(frame, secret, t)),
        text(_large(secret)) if ready else _card_picture(secret, t),
        row(ready_button, *_way_back(frame, t)),
    )


def board(frame: Frame, tokens: Board, kept: int, aiming: bool, own_card: Card | None, t: Voice) -> Screen:
    """Draw a player's own board, under their card if they are helped."""
    if aiming:
        advice = t("**Tap a field** for your 🌈 Multi.")
    else:
        advice = "-# " + t("When you hold a token, tap an empty field to put it there.")
    field_id = buttons.PLACE_MULTI if aiming else buttons.FILL_FIELD
    rows = field_rows(tokens, lambda field: field_id(frame.game_id, field), frame.coordinates)
    if kept and None in tokens:
        rows[0].append(button(buttons.AIM_MULTI(frame.game_id), t("Place a Multi"), "🌈", disabled=aiming))
    if aiming:
        rows[1].append(button(buttons.CANCEL_MULTI(frame.game_id), t("Cancel")))
    holding = t.plural("You have {n} kept Multi.", "You have {n} kept Multis.", kept) if kept else ""
    parts = [text(t("**Your board**"), _in_words(frame, tokens, t), holding, advice), *starmap(row, rows)]
    if way_back := _way_back(frame, t):
        parts.append(row(*way_back))
    if own_card is None:
        return Screen(parts)
    heading = text("🧸 " + t("**Your card** stays here to help you."), _in_words(frame, own_card, t))
    return stacked(heading, _card_picture(own_card, t), *parts)


def last_board(frame: Frame, tokens: Board, why: str, t: Voice) -> Screen:
    """Draw the board of someone who has left, or whose game is over."""
    rows = field_rows(
        tokens, lambda n: buttons.FILL_FIELD(frame.game_id, n), frame.coordinates, disabled=True
    )
    return stacked(text(t("**Your board**"), why), *starmap(row, filter(None, [*rows, _way_back(frame, t)])))


def field_rows(
    tokens: Board, custom_id: Callable[[int], str], coordinates: bool, *, disabled: bool = False
) -> list[list[Part]]:
    """Draw a board as rows of buttons. `custom_id` gives each field's."""
    side, fields = isqrt(len(tokens)), []
    for field, token in enumerate(tokens):
        if token:
            fields.append(button(custom_id(field), "", words.EMOJI[token], disabled=True))
        elif coordinates:
            fields.append(button(custom_id(field), words.coordinate(field, side), disabled=disabled))
        else:
            fields.append(button(custom_id(field), "", words.EMPTY_FIELD, disabled=disabled))
    return in_rows(fields, side)


def _card_picture(secret: Card, t: Voice) -> Picture:
    alt = t("Your card, row by row: {colours}.", colours=words.spell_out(secret, t))
    return Picture("card.png", alt, partial(draw_card, secret), _large(secret))


def _large(secret: Card) -> str:
    return "\n".join(f"# {line}" for line in words.emoji_rows(secret))


def _in_words(frame: Frame, tokens: Board, t: Voice) -> str:
    return words.field_by_field(tokens, t) if frame.coordinates else ""


def _way_back(frame: Frame, t: Voice) -> list[Part]:
    return [link(frame.table_url, t("Back to the table"))] if frame.table_url else []
