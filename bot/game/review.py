"""How each seat played, worked out by replaying a finished game's move log."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.game.moves import Flip, Move
from bot.game.pieces import Luck, Token
from bot.game.replay import replay
from bot.game.state import Face, Game, Step


@dataclass(frozen=True, slots=True)
class Mistake:
    field: int
    wanted: Token


@dataclass(slots=True)
class Review:
    """How well one seat remembered its card and the pool."""

    placed: int  # colour tokens on the board; a Multi says nothing about memory
    mistakes: list[Mistake]
    chances: int = 0  # flips made while a matching token, shown earlier, lay face down
    recalled: int = 0  # how many of those flips turned up such a token
    walked_past: list[int] = field(default_factory=list)  # for each miss, a shown slot that matched
    exchanges_won: int = 0
    exchanges_lost: int = 0

    @property
    def right(self) -> int:
        return self.placed - len(self.mistakes)


def review_game(finished: Game, log: Iterable[Move]) -> list[Review]:
    reviews = []
    for seat in finished.seats:
        colours = [(i, token) for i, token in enumerate(seat.board) if token and token is not Token.MULTI]
        mistakes = [Mistake(i, seat.card[i]) for i, token in colours if token is not seat.card[i]]
        reviews.append(Review(len(colours), mistakes))
    shown: set[int] = set()
    for game, move, _ in replay(finished, log):
        if isinstance(move, Flip):
            _judge_flip(reviews[move.seat], game, move.slot, shown)
            shown.add(move.slot)
    return reviews


def _judge_flip(review: Review, game: Game, slot: int, shown: set[int]) -> None:
    assert game.dice is not None
    exchanging = game.step is Step.GUESS
    if not exchanging and game.dice.luck is Luck.MULTI:
        return  # on the MULTI face every token fits, so there is nothing to recall
    wanted = game.named if exchanging else game.dice.colour
    found = game.pool[slot].matches(wanted)
    if exchanging:
        review.exchanges_won += found
        review.exchanges_lost += not found
    in_plain_sight, covered = known_matches(game, shown)
    if covered and slot not in in_plain_sight:
        review.chances += 1
        review.recalled += slot in covered
    if not found:
        review.walked_past += (in_plain_sight + covered)[:1]


def known_matches(game: Game, shown: set[int]) -> tuple[list[int], list[int]]:
    """List the slots already shown that the next flip could take: those face up, and those covered."""
    assert game.dice is not None
    exchanging = game.step is Step.GUESS
    wanted = game.named if exchanging else game.dice.colour
    known = [s for s in sorted(shown) if game.pool[s].matches(wanted) and s not in game.matches]
    in_plain_sight = [] if exchanging else [s for s in known if game.faces[s] is Face.UP]
    return in_plain_sight, [s for s in known if game.faces[s] is Face.DOWN]
