"""Finds a time zone by the name that a host typed, or suggests the one that they meant."""

import re
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones


def find_zone(text: str) -> ZoneInfo | None:
    """Find a zone by its name, in any case."""
    name = _names().get(_as_key(text))
    return ZoneInfo(name) if name else None


def suggest_zone(text: str) -> str | None:
    """Name a zone whose name or city is spelt much like this text, if there is one."""
    # No abbreviation is suggested: EST is not CEST, and Etc/GMT+2 is two hours behind UTC.
    places = {key: name for key, name in _names().items() if not name.rpartition("/")[2].isupper()}
    places["utc"] = "UTC"
    typed = _as_key(text)
    region, _, city = typed.rpartition("/")
    cities = _by_city(places)
    if city not in cities or re.fullmatch("(east|west)(ern)?|north|south|central", city):
        in_region = {key: name for key, name in places.items() if key.startswith(f"{region}/")}
        cities = _by_city(in_region) or cities
    # Whole names must be closer than cities, since all of a continent's begin alike.
    for spelt, names, cutoff in ((typed, places, 0.9), (city, cities, 0.8)):
        if close := get_close_matches(spelt, names, n=1, cutoff=cutoff):
            return names[close[0]]
    return None


def _names() -> dict[str, str]:
    """Give every zone's name, by that name in small letters."""
    # "localtime" is a link that can change unseen, which would upset the daily deal's days.
    zones = (name for name in available_timezones() if not name.endswith(("localtime", "Factory")))
    return {name.lower(): name for name in sorted(zones)}


def _as_key(text: str) -> str:
    return text.lower().replace(" ", "_").replace("\\", "/")


def _by_city(places: dict[str, str]) -> dict[str, str]:
    return {key.rpartition("/")[2]: name for key, name in places.items()}
