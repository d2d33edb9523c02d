"""Discord's rate limits, as documented or commonly reported."""

from collections import deque

GLOBAL_A_SECOND = 50
# Requests, and the seconds in which they may be made.
BUCKETS = {"send": (5, 5), "edit": (5, 5), "old edit": (3, 6), "delete": (5, 5), "token": (5, 2)}


class Limits:
    def __init__(self, now):
        self.on = False
        self._now, self._windows, self._recent = now, {}, deque(maxlen=GLOBAL_A_SECOND)

    def check(self, bucket, key, is_global):
        """The answer's headers, and for a 429 the seconds to wait."""
        now = self._now()
        if self.on and is_global:
            if len(self._recent) == GLOBAL_A_SECOND and now - self._recent[0] < 1:
                return {"X-RateLimit-Global": "true"}, self._recent[0] + 1 - now
            self._recent.append(now)
        allowed, used, reset = 1000, 1, now + 1
        if self.on and bucket in BUCKETS:
            allowed, seconds = BUCKETS[bucket]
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
