"""Translations. English is written in the code; every other language is a gettext catalogue here."""

from datetime import date, timedelta
from functools import cache
from typing import Literal

from babel import Locale
from babel.dates import format_date, format_skeleton, format_timedelta
from babel.numbers import format_decimal, format_percent
from babel.units import format_unit

from bot.locales.catalogue import Translations, load
from bot.locales.languages import ENGLISH, Language, catalogues, locale_of, nearest

Unit = Literal["second", "minute", "hour", "day", "week"]


class Voice:
    """A translator into one language. Always name it `t`: texts are extracted by that name.

    A number or a date that is given for a placeholder is written as that language writes it.
    """

    def __init__(self, language: Language, locale: Locale, translations: Translations) -> None:
        self.language, self._locale, self._translations = language, locale, translations

    def __call__(self, text: str, /, **values: object) -> str:
        return self._fill(self._translations.texts.get(text, text), values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        forms = dict(enumerate(self._translations.plurals.get((one, many), ())))
        text = forms.get(self._translations.form_for(n)) or (one if n == 1 else many)
        return self._fill(text, {"n": n, **values})

    def number(self, value: float) -> str:
        """Write a number. One of four digits, such as a rating, has no separator."""
        if isinstance(value, int) and 0 <= value < 10_000:
            return str(value)  # the library takes far longer to give the same
        return format_decimal(value, locale=self._locale, group_separator=abs(value) >= 10_000)

    def percent(self, share: float) -> str:
        return format_percent(share, locale=self._locale)

    def duration(self, count: int, unit: Unit) -> str:
        return format_unit(count, f"duration-{unit}", "long", locale=self._locale)

    def time_ahead(self, seconds: int) -> str:
        """Write a time to come as Discord's clocks do, such as "in 44 seconds"."""
        return format_timedelta(timedelta(seconds=seconds), add_direction=True, locale=self._locale)

    def day(self, day: date) -> str:
        return format_date(day, "medium", locale=self._locale)

    def month(self, day: date) -> str:
        """Name a day's month, as at the start of a sentence."""
        return capitalised(format_date(day, "LLLL", locale=self._locale))

    def month_and_year(self, day: date) -> str:
        return format_skeleton("yMMMM", day, locale=self._locale)

    def _fill(self, text: str, values: dict[str, object]) -> str:
        for name, value in values.items():
            if isinstance(value, int | float):
                values[name] = self.number(value)
            elif isinstance(value, date):
                values[name] = self.day(value)
        return text.format_map(values)


@cache
def voice(language: str) -> Voice:
    """Give the voice of a language. If its catalogue has gone, give the nearest."""
    spoken = nearest(language) or ENGLISH
    if spoken != language:
        return voice(spoken)
    locale, path = locale_of(spoken), catalogues().get(spoken)
    return Voice(spoken, locale, load(path, locale) if path else Translations())


def capitalised(text: str) -> str:
    """Give a text a capital. Unlike `str.capitalize`, it keeps its others, which German nouns need."""
    return text[:1].upper() + text[1:]


def N_(text: str) -> str:  # noqa: N802 (gettext's usual name)
    """Mark a text for the catalogue without translating it. It is translated where it is used."""
    return text
