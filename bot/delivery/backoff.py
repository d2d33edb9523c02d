"""When to try a message again after a failure."""

from math import inf

from bot.screens.messages import MessageKey

LONGEST_WAIT_SECONDS = 20
MOST_ATTEMPTS = 4320  # a day's worth


class Backoff:
    def __init__(self) -> None:
        self._failures: dict[MessageKey, int] = {}
        self._retry_at: dict[MessageKey, float] = {}
        self.refused: set[MessageKey] = set()  # parked for want of a permission

    def failures(self, key: MessageKey) -> int:
        return self._failures.get(key, 0)

    def retry_at(self, key: MessageKey) -> float:
        return self._retry_at.get(key, 0)

    def back_off(self, key: MessageKey, now: float) -> None:
        """The first two retries are at once, since they mostly take another route."""
        failures = self._failures[key] = self.failures(key) + 1
        wait = 0 if failures <= 2 else min(2 ** min(failures - 3, 10), LONGEST_WAIT_SECONDS)
        self._retry_at[key] = now + wait if failures < MOST_ATTEMPTS else inf

    def park(self, key: MessageKey, *, refused: bool = False) -> None:
        """No retry until `release`: Discord bans an address for looping on a 403."""
        self._failures[key] = self.failures(key) + 1
        self._retry_at[key] = inf
        if refused:
            self.refused.add(key)

    def is_parked(self, key: MessageKey) -> bool:
        return self.retry_at(key) == inf

    def hurry(self) -> None:
        self._retry_at = {key: when for key, when in self._retry_at.items() if when == inf}

    def release(self) -> None:
        self._retry_at.clear()
        self.refused.clear()

    def keep_only(self, keys: list[MessageKey]) -> None:
        for key in [key for key in self._failures if key not in keys]:
            del self._failures[key]
            self._retry_at.pop(key, None)
            self.refused.discard(key)
