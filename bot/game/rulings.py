"""The rulings that may differ between releases. A game ends, and replays, under those that it began with."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rulings:
    quiet_rounds_to_end: int  # H12
    lost_turns_in_a_row: int  # H13
    absence_is_leaving: bool  # H13: otherwise the player is away, and may come back


# Stored games name these versions: add one, and change none.
RULINGS = {
    1: Rulings(quiet_rounds_to_end=10, lost_turns_in_a_row=2, absence_is_leaving=True),
    2: Rulings(quiet_rounds_to_end=10, lost_turns_in_a_row=2, absence_is_leaving=False),
}
LATEST_RULINGS = max(RULINGS)
