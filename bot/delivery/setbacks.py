"""When to try a message again after a failure."""

from math import inf

from bot.screens.spots import Spot

LONGEST_WAIT_SECONDS = 20
MOST_ATTEMPTS = 4320  # a day's worth


class Setbacks:
    def __init__(self) -> None:
        self._failures: dict[Spot, int] = {}
        self._retry_at: dict[Spot, float] = {}

    def failures(self, spot: Spot) -> int:
        return self._failures.get(spot, 0)

    def retry_at(self, spot: Spot) -> float:
        return self._retry_at.get(spot, 0)

    def back_off(self, spot: Spot, now: float) -> None:
        """The first two retries are at once, since they mostly take another route."""
        failures = self._failures[spot] = self.failures(spot) + 1
        wait = 0 if failures <= 2 else min(2 ** min(failures - 3, 10), LONGEST_WAIT_SECONDS)
        self._retry_at[spot] = now + wait if failures < MOST_ATTEMPTS else inf

    def park(self, spot: Spot) -> None:
        """No retry until `release`: Discord bans an address for looping on a 403."""
        self._failures[spot] = self.failures(spot) + 1
        self._retry_at[spot] = inf

    def is_parked(self, spot: Spot) -> bool:
        return self.retry_at(spot) == inf

    def hurry(self) -> None:
        self._retry_at = {spot: when for spot, when in self._retry_at.items() if when == inf}

    def release(self) -> None:
        self._retry_at.clear()

    def keep_only(self, spots: list[Spot]) -> None:
        for spot in [spot for spot in self._failures if spot not in spots]:
            del self._failures[spot]
            self._retry_at.pop(spot, None)
