"""What a finished game leaves behind: each person's tallies, and their rating."""

from dataclasses import dataclass

from openskill.models import PlackettLuce

from bot.computer.memory import Level
from bot.game.pieces import Variant
from bot.game.review import Review
from bot.game.scoring import standings
from bot.table.players import Computer
from bot.table.setup import Score
from bot.table.state import TableState

TREND_GAMES = 20
PAGE_SIZE = 10

_MODEL = PlackettLuce()


@dataclass(frozen=True, slots=True)
class Accuracy:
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
class Rank:
    place: int
    user_id: int
    points: int
    games: int
    wins: int


@dataclass(frozen=True, slots=True)
class Leaderboard:
    page: int
    pages: int
    ranks: list[Rank]
    own: Rank | None


@dataclass(frozen=True, slots=True)
class DailyRank:
    place: int
    user_id: int
    score: Score


@dataclass(frozen=True, slots=True)
class DailyStats:
    """Of the tries that were played to their end."""

    days: int
    streak: int  # it stands until a whole day has been missed
    longest_streak: int
    best: Score


def merit(score: Score) -> tuple[int, int, int]:
    """H16. Less is better."""
    return -score.right, score.multis, score.turns


def category(of: Variant | Level) -> str:
    return f"{'variant' if isinstance(of, Variant) else 'level'}:{of}"


def places(state: TableState) -> list[int]:
    """By seat."""
    assert state.game
    return [standing.place for standing in sorted(standings(state.game), key=lambda standing: standing.seat)]


def tallies_of(state: TableState, seat: int, review: Review) -> dict[str, Tally]:
    """What this game adds. Against a level, a win is finishing ahead of all its computers."""
    by_seat = places(state)
    accuracy = Accuracy(review.right, review.placed, review.recalled, review.chances)
    won = {category(state.options.variant): by_seat[seat] == 1}
    for player, place in zip(state.players, by_seat, strict=True):
        if isinstance(player, Computer):
            won[category(player.level)] = won.get(category(player.level), True) and by_seat[seat] < place
    return {name: Tally(1, int(win), accuracy) for name, win in won.items()}


def rate(before: list[Rating], by_seat: list[int]) -> list[Rating]:
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    return [Rating(after.mu, after.sigma) for (after,) in _MODEL.rate(teams, ranks=[*map(float, by_seat)])]
