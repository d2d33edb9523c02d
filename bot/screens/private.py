"""What one player alone is shown: their card, and their board."""

from dataclasses import dataclass
from functools import partial

from bot.game.pieces import Board, Card
from bot.locales import Voice
from bot.pictures.game import draw_card
from bot.screens import words
from bot.screens.parts import Part, Picture, Screen, Style, button, custom_id, gallery, link, row, text


@dataclass(frozen=True, slots=True)
class Frame:
    """What a private screen knows of its game. None of it changes with the turns, which would cost edits."""

    game_id: int
    coordinates: bool
    table_url: str | None


def envelope(t: Voice) -> Screen:
    """Sent ahead of the card, so that the message's id is on record before the secret is in it."""
    return Screen(plain=t("🌈 Your Pstro! card is here."))


def card(frame: Frame, secret: Card, clock: str, ready: bool, helped: bool, t: Voice) -> Screen:
    """Once Ready is pressed it is drawn in emoji, since an upload in a click's response may be refused."""
    picture = _card_picture(secret, t)
    advice = (
        t("✅ You are ready. Waiting for the others.") if ready else t("Remember which colour goes where.")
    )
    if helped:
        advice += " 🧸 " + t("During the game, **My board** shows it too.")
    button_row = row(
        button(custom_id(frame.game_id, "ready"), t("Ready"), style=Style.GO, disabled=ready),
        *_way_back(frame, t),
    )
    return Screen(
        [
            text(t("**Your secret card**"), clock, f"-# {advice}", _in_words(frame, secret, t)),
            text(_large(secret)) if ready else gallery(picture),
            button_row,
        ],
        None if ready else picture,
    )


def board(frame: Frame, tokens: Board, kept: int, aiming: bool, own_card: Card | None, t: Voice) -> Screen:
    """`own_card` is for a helped player."""
    if aiming:
        advice, fields = t("**Tap a field** for your 🌈 Multi."), custom_id(frame.game_id, "multi")
    else:
        advice, fields = (
            "-# " + t("When you hold a token, tap an empty field to put it there."),
            custom_id(frame.game_id, "field"),
        )
    rows = field_rows(tokens, fields, frame.coordinates)
    if kept and None in tokens:
        rows[0].append(button(custom_id(frame.game_id, "multi"), t("Place a Multi"), "🌈", disabled=aiming))
    if aiming:
        rows[1].append(button(custom_id(frame.game_id, "cancel"), t("Cancel")))
    holding = t.plural("You have {n} kept Multi.", "You have {n} kept Multis.", kept) if kept else ""
    parts = [
        text(t("**Your board**"), _in_words(frame, tokens, t), holding, advice),
        *(row(*each) for each in rows),
    ]
    if way_back := _way_back(frame, t):
        parts.append(row(*way_back))
    if own_card is None:
        return Screen(parts)
    picture = _card_picture(own_card, t)
    heading = text("🧸 " + t("**Your card** stays here to help you."), _in_words(frame, own_card, t))
    return Screen([heading, gallery(picture), *parts], picture)


def last_board(frame: Frame, tokens: Board, why: str, t: Voice) -> Screen:
    rows = [
        *field_rows(tokens, custom_id(frame.game_id, "field"), frame.coordinates, disabled=True),
        _way_back(frame, t),
    ]
    return Screen([text(t("**Your board**"), why), *(row(*each) for each in rows if each)])


def field_rows(tokens: Board, action: str, coordinates: bool, *, disabled: bool = False) -> list[list[Part]]:
    side, buttons = words.side_of(tokens), []
    for field, token in enumerate(tokens):
        if token:
            buttons.append(button(f"{action}:{field}", "", words.EMOJI[token], disabled=True))
        elif coordinates:
            buttons.append(button(f"{action}:{field}", words.coordinate(field, side), disabled=disabled))
        else:
            buttons.append(button(f"{action}:{field}", "", words.EMPTY_FIELD, disabled=disabled))
    return [buttons[start : start + side] for start in range(0, len(buttons), side)]


def _card_picture(secret: Card, t: Voice) -> Picture:
    alt = t("Your card, row by row: {colours}.", colours=words.spell_out(secret, t))
    return Picture("card.png", alt, partial(draw_card, secret), _large(secret))


def _large(secret: Card) -> str:
    return "\n".join(f"# {line}" for line in words.emoji_rows(secret))


def _in_words(frame: Frame, tokens: Board, t: Voice) -> str:
    return words.field_by_field(tokens, t) if frame.coordinates else ""


def _way_back(frame: Frame, t: Voice) -> list[Part]:
    return [link(frame.table_url, t("Back to the table"))] if frame.table_url else []
