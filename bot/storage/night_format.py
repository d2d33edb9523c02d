"""How a night is written down. It is a released format: a new field needs a default."""

from pydantic import TypeAdapter

from bot.night.state import NightState

_SNAPSHOT = TypeAdapter(NightState)


def write_night(state: NightState) -> str:
    return _SNAPSHOT.dump_json(state).decode()


def read_night(snapshot: bytes) -> NightState:
    """Read a night's snapshot. Raises `ValueError`."""
    return _SNAPSHOT.validate_json(snapshot)
