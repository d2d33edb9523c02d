"""Reads a length of time as people type it, such as `2h30` or `1 day`, and writes one in words.

The libraries that read one know few languages, or guess where they should ask: a bare 30 as seconds.
"""

import re
import unicodedata
from functools import cache

from bot.locales import N_, Unit, Voice, voice
from bot.locales.languages import ENGLISH, languages

MINUTE, HOUR, DAY, WEEK = 60, 3600, 24 * 3600, 7 * 24 * 3600

_UNITS: dict[int, Unit] = {WEEK: "week", DAY: "day", HOUR: "hour", MINUTE: "minute"}
# A catalogue lists each language's own spellings after the colon.
_SPELLINGS = {
    MINUTE: N_("typed for minutes: m min mins minute minutes"),
    HOUR: N_("typed for hours: h hr hrs hour hours"),
    DAY: N_("typed for days: d day days"),
    WEEK: N_("typed for weeks: w wk wks week weeks"),
    0: N_("typed between them: in and"),
}
_EACH_PLURAL_FORM = (1, 2, 5, 11, 21)
# Only one decimal is read: two could be minutes, as in 1.30h, and three could be thousands.
_NUMBER_OR_WORD = re.compile(r"[0-9]+(?:[.,][0-9](?![0-9]))?|[^\s\d,.]+\.?|[^\s,]")


def read(typed: str, t: Voice) -> int | None:
    """Give the seconds that were typed, in any of the bot's languages. None if that is unclear."""
    unit_of = _words_read(t).get
    pieces = [piece for piece in _pieces(typed) if unit_of(piece) != 0]
    if (
        len(pieces) % 2
        and len(pieces) > 1
        and unit_of(pieces[-2]) == HOUR
        and re.fullmatch("[0-5][0-9]", pieces[-1])
    ):
        pieces.append("min")  # as in 2h30
    numbers, units = pieces[::2], [unit for piece in pieces[1::2] if (unit := unit_of(piece))]
    largest_first = units == sorted(set(units), reverse=True)
    figures = all("0" <= n[:1] <= "9" for n in numbers) and all(map(str.isdecimal, numbers[:-1]))
    if not (len(numbers) == len(units) > 0 and largest_first and figures):
        return None
    return round(sum(float(n.replace(",", ".")) * unit for n, unit in zip(numbers, units, strict=True)))


def in_words(seconds: int, t: Voice) -> str:
    """Write a minute or more in days, hours and minutes. `read` reads it back."""
    counts = {DAY: seconds // DAY, HOUR: seconds % DAY // HOUR, MINUTE: seconds % HOUR // MINUTE}
    return " ".join(t.duration(count, _UNITS[unit]) for unit, count in counts.items() if count)


def _pieces(text: str) -> list[str]:
    found = _NUMBER_OR_WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return [piece.removesuffix(".") for piece in found]


@cache
def _words_read(t: Voice) -> dict[str, int]:
    """Give the seconds in each unit, and 0 for a word that only joins others.

    English comes first, since every example has it, and then the reader's language. A word on which other
    languages disagree is not read.
    """
    pairs = {pair for language in languages() for pair in _words(voice(language)).items()}
    foreign = [word for word, _ in pairs]
    agreed = {word: unit for word, unit in pairs if foreign.count(word) == 1}
    return agreed | _words(t) | _words(voice(ENGLISH))


@cache
def _words(t: Voice) -> dict[str, int]:
    """Give a language's words: those that `in_words` writes, and those that its catalogue lists."""
    words: dict[str, int] = {}
    for seconds, unit in _UNITS.items():
        for count in _EACH_PLURAL_FORM:
            *between, name = (each for each in _pieces(t.duration(count, unit)) if not each.isdecimal())
            words |= dict.fromkeys(between, 0) | {name: seconds}
    for seconds, spellings in _SPELLINGS.items():
        words |= dict.fromkeys(_pieces(t(spellings).partition(":")[2]), seconds)
    return {word: seconds for word, seconds in words.items() if word and not word[0].isdigit()}
