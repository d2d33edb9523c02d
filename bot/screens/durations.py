"""Reads a length of time as people type it, such as `2h30` or `1 day`, and writes one in words.

The libraries for this read no Polish, or guess where they should ask: a bare 30 as seconds, 1,5h as 5 h.
"""

import re
import unicodedata
from functools import cache

from bot.locales import N_, Voice, voice
from bot.table.options import Language

MINUTE, HOUR, DAY, WEEK = 60, 3600, 24 * 3600, 7 * 24 * 3600

# A catalogue lists each language's own spellings after the colon.
_SPELLINGS = {
    MINUTE: N_("typed for minutes: m min mins minute minutes"),
    HOUR: N_("typed for hours: h hr hrs hour hours"),
    DAY: N_("typed for days: d day days"),
    WEEK: N_("typed for weeks: w wk wks week weeks"),
    0: N_("typed between them: in and"),
}
# Only one decimal is read: two could be minutes, as in 1.30h, and three could be thousands.
_NUMBER_OR_WORD = re.compile(r"[0-9]+(?:[.,][0-9](?![0-9]))?|[^\W\d]+\.?|[^\s,]")


def read(typed: str) -> int | None:
    """Give the seconds that were typed, in any of the bot's languages. None if that is not plain."""
    found = _NUMBER_OR_WORD.findall(unicodedata.normalize("NFKC", typed).casefold())
    pieces = [piece for piece in found if _unit(piece) != 0]
    if (
        len(pieces) % 2
        and len(pieces) > 1
        and _unit(pieces[-2]) == HOUR
        and re.fullmatch("[0-5][0-9]", pieces[-1])
    ):
        pieces.append("min")  # as in 2h30
    numbers, units = pieces[::2], [unit for piece in pieces[1::2] if (unit := _unit(piece))]
    largest_first = units == sorted(set(units), reverse=True)
    figures = all("0" <= n[0] <= "9" for n in numbers) and all(map(str.isdecimal, numbers[:-1]))
    if not (len(numbers) == len(units) > 0 and largest_first and figures):
        return None
    return round(sum(float(n.replace(",", ".")) * unit for n, unit in zip(numbers, units, strict=True)))


def in_words(seconds: int, t: Voice) -> str:
    """Write a minute or more in days, hours and minutes. `read` reads it back."""
    days, hours, minutes = seconds // DAY, seconds % DAY // HOUR, seconds % HOUR // MINUTE
    parts = (
        days and t.plural("{n} day", "{n} days", days),
        hours and t.plural("{n} hour", "{n} hours", hours),
        minutes and t.plural("{n} minute", "{n} minutes", minutes),
    )
    return " ".join(part for part in parts if part)


def _unit(word: str) -> int | None:
    """Give the seconds in a unit, 0 for a word that only joins others, and None for anything else."""
    return _units().get(word.removesuffix("."))


@cache
def _units() -> dict[str, int]:
    return {
        word: seconds
        for language in Language
        for seconds, spellings in _SPELLINGS.items()
        for word in voice(language)(spellings).partition(":")[2].split()
    }
