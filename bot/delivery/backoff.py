"""When to try a message again after a failure."""

from math import inf

from bot.delivery.failures import Cause
from bot.screens.messages import MessageKey

QUICK_RETRIES = 2  # at once, since they mostly take another route
RELEASE_EVERY_SECONDS = 2
LONGEST_WAIT_SECONDS = 20
MOST_ATTEMPTS = 4320  # a day's worth, after which it counts as refused


class Backoff:
    def __init__(self) -> None:
        self.causes: dict[MessageKey, Cause] = {}  # of the last failure, for those that are still behind
        self._failures: dict[MessageKey, int] = {}
        self._retry_at: dict[MessageKey, float] = {}
        self._not_before: dict[MessageKey, float] = {}  # waits that Discord asked for, never cut short
        self._released_at = -inf

    def failures(self, key: MessageKey) -> int:
        return self._failures.get(key, 0)

    def retry_at(self, key: MessageKey) -> float:
        return max(self._retry_at.get(key, 0), self._not_before.get(key, 0))

    def is_parked(self, key: MessageKey) -> bool:
        return self.retry_at(key) == inf

    def is_failing(self, key: MessageKey) -> bool:
        """Say whether an outage has outlasted the quick retries."""
        lasting = self.failures(key) > QUICK_RETRIES or key in self._not_before
        return lasting and self.causes.get(key) is Cause.OUTAGE

    def back_off(self, key: MessageKey, cause: Cause, now: float, at_least: float = 0) -> None:
        """Count a failure, and set the time of the next attempt."""
        if at_least:
            self._not_before[key] = now + at_least
        failures = self._failures[key] = self.failures(key) + 1
        slow_retries = failures - QUICK_RETRIES
        wait = min(2 ** min(slow_retries - 1, 10), LONGEST_WAIT_SECONDS) if slow_retries > 0 else 0
        self.causes[key], self._retry_at[key] = cause, now + wait if failures < MOST_ATTEMPTS else inf
        if failures == MOST_ATTEMPTS:
            self.causes[key] = Cause.FORBIDDEN

    def park(self, key: MessageKey) -> None:
        """Make no more attempts until `release`, since Discord bans an address for looping on a 403."""
        self._retry_at[key] = inf

    def end_outage_waits(self) -> None:
        """Let the messages that wait because of an outage be tried at once."""
        for key, cause in self.causes.items():
            if cause is Cause.OUTAGE and self._retry_at.get(key) != inf:
                self._retry_at.pop(key, None)

    def release(self, now: float) -> None:
        """Let parked messages be tried again, though not more often than every two seconds."""
        self.end_outage_waits()
        if parked := [key for key, when in self._retry_at.items() if when == inf]:
            self._released_at = max(now, self._released_at + RELEASE_EVERY_SECONDS)
            self._retry_at |= dict.fromkeys(parked, self._released_at)

    def keep_only(self, keys: list[MessageKey]) -> None:
        """Forget the failures of all other messages, which are up to date."""
        for key in [key for key in self._failures if key not in keys]:
            self.forget(key)

    def forget(self, key: MessageKey) -> None:
        for known in (self._failures, self.causes, self._retry_at, self._not_before):
            known.pop(key, None)
