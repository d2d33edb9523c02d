"""Shuffling, dealing and rolling: all of the game's luck."""

from collections.abc import Collection
from dataclasses import replace
from random import Random

from bot.game.pieces import (
    COLOURS,
    LUCK_DIE,
    MAX_PLAYERS,
    MIN_PLAYERS,
    MOST_OF_A_COLOUR_ON_A_CARD,
    Card,
    Dice,
    Token,
    Variant,
    full_pool,
)
from bot.game.state import Face, Game, Seat


def deal(players: int, variant: Variant, rng: Random) -> Game:
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"Pstro! is for {MIN_PLAYERS}–{MAX_PLAYERS} players, not {players}")
    pool = full_pool(players)
    rng.shuffle(pool)  # R3
    cards: list[Card] = []
    while len(cards) < players:
        card = tuple(rng.sample(COLOURS * MOST_OF_A_COLOUR_ON_A_CARD, variant.fields))
        if card not in cards:  # H3
            cards.append(card)
    return lay_out(tuple(pool), cards, first=rng.randrange(players))  # R1


def deal_for_one(variant: Variant, rng: Random) -> Game:
    """Deal a solo game: one card, and the pool of a game for two (H16)."""
    game = deal(MIN_PLAYERS, variant, rng)
    return lay_out(game.pool, [game.seats[0].card], first=0)


def lay_out(pool: tuple[Token, ...], cards: list[Card], first: int) -> Game:
    seats = tuple(Seat(card, board=(None,) * len(card)) for card in cards)
    return Game(pool, (Face.DOWN,) * len(pool), seats, first, active=first)


def give_help(game: Game, helped: Collection[int]) -> Game:
    """Mark these seats of a new game as helped, and give each a kept Multi (H14)."""
    seats = (replace(seat, helped=True, kept=1) if i in helped else seat for i, seat in enumerate(game.seats))
    return replace(game, seats=tuple(seats))


def roll(rng: Random) -> Dice:
    return Dice(rng.choice(COLOURS), rng.choice(LUCK_DIE))  # R6
