"""What a game leaves behind: each person's tallies, and their rating."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

from openskill.models import BradleyTerryFull

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.game.review import Review
from bot.game.scoring import standings
from bot.table.players import Computer
from bot.table.state import TableState

TREND_GAMES = 20
PAGE_SIZE = 10

_MODEL = BradleyTerryFull(limit_sigma=True)  # σ never grows, or a sure win could lower the rating shown


@dataclass(frozen=True, slots=True)
class Accuracy:
    """The counts behind card accuracy and pool recall."""

    right: int
    placed: int
    recalled: int
    chances: int

    @property
    def card(self) -> float | None:
        return self.right / self.placed if self.placed else None

    @property
    def pool(self) -> float | None:
        return self.recalled / self.chances if self.chances else None


@dataclass(frozen=True, slots=True)
class Tally:
    games: int
    wins: int
    accuracy: Accuracy


@dataclass(frozen=True, slots=True)
class Stats:
    tallies: dict[str, Tally]  # by category
    trend: list[Accuracy]  # oldest first
    rating: int | None


@dataclass(frozen=True, slots=True)
class Rating:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def points(self) -> int:
        """The skill that the player very likely has at least, scaled so that a newcomer has 1,000."""
        return round(1000 + 40 * _MODEL.rating(self.mu, self.sigma).ordinal())


@dataclass(frozen=True, slots=True)
class RatingRank:
    """One line of the leaderboard."""

    place: int
    user_id: int
    points: int
    games: int
    wins: int


@dataclass(frozen=True, slots=True)
class Leaderboard:
    page: int
    pages: int
    ranks: list[RatingRank]
    own: RatingRank | None


def nearest_page(page: int, lines: int) -> tuple[int, int]:
    """Give the page to show of a list this long, which is at most its last, and the number of pages."""
    pages = max(1, -(-lines // PAGE_SIZE))
    return min(page, pages - 1), pages


def category(of: Variant | Level) -> str:
    """Give the name under which the tally for a variant or a level is stored."""
    return f"{'variant' if isinstance(of, Variant) else 'level'}:{of}"


def places(state: TableState) -> list[int]:
    """Give each seat's place in a finished game."""
    assert state.game
    return [standing.place for standing in sorted(standings(state.game), key=lambda standing: standing.seat)]


def accuracy_of(state: TableState, seat: int, review: Review) -> Accuracy:
    """Give a seat's accuracy in a finished game. An open card says nothing about memory (H14)."""
    assert state.game
    card = (0, 0) if state.game.seats[seat].helped else (review.right, review.placed)
    return Accuracy(*card, review.recalled, review.chances)


def tallies_of(state: TableState, seat: int, review: Review) -> dict[str, Tally]:
    """Give what this game adds to a seat's tallies. A win against a level is beating all its computers."""
    by_seat = places(state)
    accuracy = accuracy_of(state, seat, review)
    won = {category(state.options.variant): by_seat[seat] == 1}
    for player, place in zip(state.players, by_seat, strict=True):
        if isinstance(player, Computer):
            won[category(player.level)] = won.get(category(player.level), True) and by_seat[seat] < place
    return {name: Tally(1, int(win), accuracy) for name, win in won.items()}


def tallies_of_a_loss(state: TableState) -> dict[str, Tally]:
    """Give what a game with no result adds to the tallies of someone who has forfeited it."""
    levels = (category(player.level) for player in state.players if isinstance(player, Computer))
    return dict.fromkeys((category(state.options.variant), *levels), Tally(1, 0, Accuracy(0, 0, 0, 0)))


def rate(before: list[Rating], by_seat: list[int], quitters: Collection[int] = ()) -> list[Rating]:
    """Give the players' ratings after a game in which they took these places (H15).

    Each plays one duel with every rival, and gets the mean of the outcomes. A quitter loses all of theirs,
    since a draw with a stronger quitter would be a gain.
    """
    after = []
    for seat, own in enumerate(before):
        place = max(by_seat) + 1 if seat in quitters else by_seat[seat]
        rivals = (other for other in range(len(before)) if other != seat)
        duels = [_after_a_duel(own, before[other], [place, by_seat[other]]) for other in rivals]
        after.append(Rating(fmean(each.mu for each in duels), fmean(each.sigma for each in duels)))
    return after


def _after_a_duel(own: Rating, rival: Rating, places: list[float]) -> Rating:
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in (own, rival)]
    (after,), _ = _MODEL.rate(teams, ranks=places)
    return Rating(after.mu, after.sigma)
