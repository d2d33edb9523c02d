"""A night's points and places (H17)."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.game.scoring import standings
from bot.game.state import Game
from bot.game.view import View
from bot.night.state import Member, NightScore, NightState
from bot.table.phases import Closing

POINTS_FOR_A_WIN = 6


@dataclass(frozen=True, slots=True)
class NightRank:
    """One line of the standings."""

    member: Member
    place: int
    points: float
    fields: int
    by_round: tuple[float | None, ...]  # None where they had no result


def scores_of(finished: Game) -> tuple[NightScore, ...]:
    """Give each seat's points for a finished game."""
    seats = sorted(standings(finished), key=lambda standing: standing.seat)

    def beaten(place: int) -> float:
        behind, level = sum(s.place > place for s in seats), sum(s.place == place for s in seats) - 1
        return behind + level / 2

    return tuple(NightScore(POINTS_FOR_A_WIN * beaten(s.place) / (len(seats) - 1), s.score) for s in seats)


def walkover(stayed: Iterable[bool]) -> tuple[NightScore, ...]:
    """Give each seat's points for a game that all but one left before it could have a result."""
    return tuple(NightScore(POINTS_FOR_A_WIN if each else 0, 0) for each in stayed)


def scores_given(
    game: Game | View | None, closing: Closing | None, finished: Game | None
) -> tuple[NightScore, ...]:
    """Give each seat's points for a game, however it ended. There are none before its end."""
    if game and closing is Closing.TOO_FEW:
        return walkover(not seat.left for seat in game.seats)
    return scores_of(finished) if finished else ()


def places_for_seating(state: NightState) -> dict[int, int]:
    """Give the place of each member who plays the next round. One with no result has no points or fields."""
    merits = dict.fromkeys(state.playing, (0.0, 0))
    merits |= {r.member.number: (r.points, r.fields) for r in ranking(state) if r.member.number in merits}
    return {number: 1 + sum(other > merit for other in merits.values()) for number, merit in merits.items()}


def ranking(state: NightState) -> list[NightRank]:
    """Rank the members who have a result, best first."""
    rounds = [
        {number: score for table in tables for number, score in zip(table.seats, table.scores, strict=False)}
        for tables in state.rounds
    ]
    merits = {
        member: (sum(score.points for score in scores), sum(score.fields for score in scores))
        for member in state.members
        if (scores := [each[member.number] for each in rounds if member.number in each])
    }
    ranks = []
    for member, merit in merits.items():
        by_round = tuple(each[member.number].points if member.number in each else None for each in rounds)
        ranks.append(NightRank(member, 1 + sum(other > merit for other in merits.values()), *merit, by_round))
    return sorted(ranks, key=lambda rank: rank.place)
