"""Discord's rate limits, as documented or commonly reported."""

from collections import deque
from math import inf

GLOBAL_A_SECOND = 50
# Requests, and the seconds in which they may be made.
BUCKETS = {
    "write": (5, 5),  # a channel's sends and edits together
    "old write": (3, 6),
    "delete": (5, 5),
    "token": (5, 2),
    "start_thread": (50, 300),  # for a whole server
}


class DmLimits:
    """What Discord does to a bot that opens DMs quickly. It publishes no figures, so a test sets them."""

    TOO_FAST, QUARANTINED = (400, 40003), (403, 20026)

    def __init__(self, now):
        self.too_fast_after = self.quarantine_after = inf  # new DMs within `seconds`
        self.seconds, self.quarantined = 5, False
        self._now, self._opened = now, {}

    def check_opening(self, user_id):
        """The status and the code of the refusal, or None."""
        if user_id not in self._opened:
            limited = min(self.too_fast_after, self.quarantine_after) < inf
            recent = limited and sum(self._now() - at < self.seconds for at in self._opened.values())
            self.quarantined |= recent >= self.quarantine_after
            if self.quarantined or recent >= self.too_fast_after:
                return self.QUARANTINED if self.quarantined else self.TOO_FAST
            self._opened[user_id] = self._now()
        return None


class Limits:
    def __init__(self, now):
        self.on, self.buckets = False, dict(BUCKETS)
        self._now, self._windows, self._recent = now, {}, deque(maxlen=GLOBAL_A_SECOND)

    def check(self, bucket, key, is_global):
        """The answer's headers, and for a 429 the seconds to wait."""
        now = self._now()
        if self.on and is_global:
            if len(self._recent) == GLOBAL_A_SECOND and now - self._recent[0] < 1:
                return {"X-RateLimit-Global": "true"}, self._recent[0] + 1 - now
            self._recent.append(now)
        allowed, used, reset = 1000, 1, now + 1
        if self.on and bucket in self.buckets:
            allowed, seconds = self.buckets[bucket]
            used, reset = self._windows.get((bucket, key), (0, 0))
            used, reset = (used + 1, reset) if now < reset else (1, now + seconds)
            self._windows[bucket, key] = used, reset
        headers = {
            "X-RateLimit-Limit": str(allowed),
            "X-RateLimit-Remaining": str(max(0, allowed - used)),
            "X-RateLimit-Reset-After": f"{reset - now + 0.001:.3f}",
            "X-RateLimit-Bucket": (bucket or "other").removeprefix("old "),
        }
        return headers, reset - now if used > allowed else None
