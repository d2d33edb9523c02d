"""What one player alone is shown: their card, and their board."""

from functools import partial
from itertools import starmap
from typing import NamedTuple

from bot.game.pieces import Board, Card
from bot.locales import Voice
from bot.pictures.badges import SEAT_MARKS
from bot.pictures.game import draw_card
from bot.screens import buttons, words
from bot.screens.boards import field_rows
from bot.screens.parts import Part, Picture, Screen, Style, button, link, row, stacked, text


class Frame(NamedTuple):
    """What a private screen knows of its game. None of it changes with the turns, which would cost edits."""

    game_id: int
    coordinates: bool
    table_url: str | None
    seat: int

    @property
    def animal(self) -> str:
        return SEAT_MARKS[self.seat]


def envelope(t: Voice) -> Screen:
    """Draw the message sent ahead of a card, so that its id is saved before the card goes in."""
    return Screen(plain=t("🌈 Here comes your Pstro! card."), notifies=True)


def card(frame: Frame, secret: Card, clock: str, ready: bool, helped: bool, t: Voice) -> Screen:
    """Draw a secret card. After Ready it is in emoji, as an upload in a click's response may be refused."""
    heading = f"{frame.animal} " + t("**Your secret card**") + f"\n{clock}"
    advice = "-# " + t("Remember which colour goes where, then press **Ready**.")
    if helped:  # their card is no secret, and does not vanish
        heading = f"{frame.animal} " + t("**Your card**")
        advice = "🧸 " + t("No need to remember it! Your board will show these shapes. Press **Ready**.")
    if ready:
        advice = "-# " + t("✅ You are ready. Waiting for the others.")
    ready_button = button(buttons.READY(frame.game_id), t("Ready"), style=Style.GO, disabled=ready)
    return stacked(
        text(heading, advice, _in_words(frame, secret, t)),
        text(_large(secret)) if ready else _card_picture(secret, t),
        row(ready_button, *_way_back(frame, t)),
    )


def board(
    frame: Frame, tokens: Board, kept: int, aiming: bool, away: bool, own_card: Card | None, t: Voice
) -> Screen:
    """Draw a player's own board, under their card if they are helped."""
    if away:
        advice = t("💤 **You are away,** so your turns are skipped.")
    elif aiming:
        advice = t("**Tap a field** for your 🌈 Multi.")
    elif None not in tokens:
        advice = "-# " + t("📣 Your board is full. The others finish the round.")
    else:
        advice = "-# " + t("When you hold a token, tap an empty field to put it there.")
    field_id = partial(buttons.PLACE_MULTI if aiming else buttons.FILL_FIELD, frame.game_id)
    rows = field_rows(frame.seat, tokens, own_card, field_id, coordinates=frame.coordinates)
    if kept and None in tokens:
        rows[0].append(button(buttons.AIM_MULTI(frame.game_id), t("Place a Multi"), "🌈", disabled=aiming))
    if aiming:
        rows[1].append(button(buttons.CANCEL_MULTI(frame.game_id), t("Cancel")))
    rows.append(
        _way_back(frame, t) + [button(buttons.COME_BACK(frame.game_id), t("I'm back"), style=Style.GO)] * away
    )
    holding = t.plural("You have {n} kept Multi.", "You have {n} kept Multis.", kept) if kept else ""
    lines = text(_title(frame, t), _in_words(frame, tokens, t), holding, advice)
    parts = [lines, *starmap(row, filter(None, rows))]
    if own_card is None:
        return Screen(parts)
    heading = text("🧸 " + t("**Your card** stays here to help you."), _in_words(frame, own_card, t))
    return stacked(heading, _card_picture(own_card, t), *parts)


def last_board(frame: Frame, tokens: Board, why: str, links: list[Part], t: Voice) -> Screen:
    """Draw the board of someone who has left, or whose game is over. Its buttons are all disabled."""
    fields = [
        button(
            buttons.FILL_FIELD(frame.game_id, field),
            "",
            words.EMOJI[token] if token else words.EMPTY_FIELD,
            disabled=True,
        )
        for field, token in enumerate(tokens)
    ]
    rows = filter(None, [*words.rows_of(fields), links + _way_back(frame, t)])
    return stacked(text(_title(frame, t), _in_words(frame, tokens, t), why), *starmap(row, rows))


def _title(frame: Frame, t: Voice) -> str:
    return f"{frame.animal} " + t("**Your board**")


def _card_picture(secret: Card, t: Voice) -> Picture:
    alt = t("Your card, row by row: {colours}.", colours=words.spell_out(secret, t))
    return Picture("card.png", alt, partial(draw_card, secret), _large(secret), urgent=True)


def _large(secret: Card) -> str:
    return "\n".join(f"# {line}" for line in words.emoji_rows(secret))


def _in_words(frame: Frame, tokens: Board, t: Voice) -> str:
    return words.field_by_field(tokens, t) if frame.coordinates else ""


def _way_back(frame: Frame, t: Voice) -> list[Part]:
    return [link(frame.table_url, t("Back to the table"))] if frame.table_url else []
