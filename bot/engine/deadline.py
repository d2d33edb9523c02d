"""An edit of a stored state that is to be made at a set time."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.engine.report import Report

AT_ONCE = 0.0
LOOK_AGAIN_SECONDS = 3600  # at the time of day, which runs on while the host's machine sleeps
LEAST_SECONDS_TO_CLICK = 15  # after a failure or a late step, before anything is taken from anyone

_D = TypeVar("_D")
Edit = Callable[[_D], Awaitable[None] | None]


@dataclass(slots=True)
class Deadline(Generic[_D]):
    """An edit that is to be made at a time."""

    at: float
    edit: Edit[_D]
    needs_discord: bool = False  # before acting, check that Discord accepts a write

    def checked(self, report: Report, test_discord: Edit[_D]) -> "Deadline[_D] | None":
        """Give this deadline, a test write to make first, or None while a write is under way."""
        if not self.needs_discord or report.forbidden:
            return self
        if not report.shown:
            return None  # a write is on its way, and its report sets the alarm again
        return self if report.written_at >= self.at - 1 else Deadline(self.at, test_discord)


def extend_after_failure(deadline: float, playable_since: float, seconds: float) -> float:
    """Give back time lost to a failure: people get `seconds` from when they could play again."""
    return max(deadline, playable_since + seconds)
