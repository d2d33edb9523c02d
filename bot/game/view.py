"""Who sees what of a game's position. A view is built from what is allowed, never by hiding."""

from dataclasses import dataclass

from bot.game.pieces import Board, Card, Dice, Token
from bot.game.state import Face, Game, Step


@dataclass(frozen=True, slots=True)
class PublicSeat:
    board: Board
    kept: int
    lost_turns: int
    left: bool
    away: bool = False
    card: Card | None = None  # a helped player's, which is open (H14)


@dataclass(frozen=True, slots=True)
class View:
    """What anyone at the table can see at this moment."""

    pool: tuple[Token | Face, ...]  # a token where it lies face up, otherwise DOWN or GONE
    seats: tuple[PublicSeat, ...]
    first: int
    active: int
    step: Step
    turn: int
    dice: Dice | None
    hand: Token | None
    misses: tuple[int, ...]
    matches: tuple[int, ...]
    named: Token | None
    caller: int | None


def public_view(game: Game) -> View:
    up = Face.UP
    pool: tuple[Token | Face, ...] = tuple(game.faces)
    if up in pool:
        pool = tuple([token if face is up else face for token, face in zip(game.pool, pool, strict=True)])
    seats = [
        PublicSeat(
            seat.board, seat.kept, seat.lost_turns, seat.left, seat.away, seat.card if seat.helped else None
        )
        for seat in game.seats
    ]
    return View(
        pool,
        tuple(seats),
        game.first,
        game.active,
        game.step,
        game.turn,
        game.dice,
        game.hand,
        game.misses,
        game.matches,
        game.named,
        game.caller,
    )


def own_card(game: Game, seat: int) -> Card | None:
    """Return the seat's card if its player may see it: while the hourglass runs (R5), or if helped (H14)."""
    own = game.seats[seat]
    in_view = game.step is Step.STUDY or (own.helped and game.step is not Step.OVER)
    return own.card if in_view and not own.left else None
