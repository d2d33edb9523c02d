"""What one player alone is shown: their card, and their board."""

from functools import partial

from bot.game.pieces import Board, Card
from bot.game.view import PublicSeat
from bot.locales import Voice
from bot.pictures.game import draw_card
from bot.screens import words
from bot.screens.parts import Part, Picture, Screen, button, custom_id, gallery, grid, link, row, text


def envelope(t: Voice) -> Screen:
    """Sent ahead of the card, so that the message's id is on record before the secret is in it."""
    return Screen(plain=t("🌈 Your Pstro! card is here."))


def card(secret: Card, table_url: str | None, t: Voice) -> Screen:
    alt = t("Your card, row by row: {colours}.", colours=words.spell_out(secret, t))
    picture = Picture("card.png", alt, partial(draw_card, secret))
    advice = t("**Your secret card.** Remember which colour goes where: it vanishes when the hourglass ends.")
    return Screen([text(advice), gallery(picture), *_way_back(table_url, t)], picture)


def board(
    game_id: int, seat: PublicSeat, coordinates: bool, over: bool, table_url: str | None, t: Voice
) -> Screen:
    # It says nothing about the turn, or every turn would cost an edit in every DM.
    out = over or seat.left
    if out:
        advice = t("You have left this game.") if seat.left else t("This game is over.")
    else:
        advice = t("When you hold a token, tap an empty field to put it there.")
    kept = ""
    if seat.kept and not out:
        kept = "🌈 " + t.plural(
            "You have {n} kept Multi. Tap a field to place it at any time.",
            "You have {n} kept Multis. Tap a field to place one at any time.",
            seat.kept,
        )
    fields = field_buttons(seat.board, custom_id(game_id, "field"), coordinates, disabled=out)
    heading = text(t("**Your board**"), f"-# {advice}", kept)
    return Screen([heading, *fields, *_way_back(table_url, t)])


def field_buttons(tokens: Board, action: str, coordinates: bool, *, disabled: bool = False) -> list[Part]:
    side = words.side_of(tokens)
    buttons = []
    for field, token in enumerate(tokens):
        if token:
            buttons.append(button(f"{action}:{field}", "", words.EMOJI[token], disabled=True))
        elif coordinates:
            buttons.append(button(f"{action}:{field}", words.coordinate(field, side), disabled=disabled))
        else:
            buttons.append(button(f"{action}:{field}", "", words.EMPTY_FIELD, disabled=disabled))
    return grid(buttons, side)


def _way_back(table_url: str | None, t: Voice) -> list[Part]:
    return [row(link(table_url, t("Back to the table")))] if table_url else []
