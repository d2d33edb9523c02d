"""Translations. English is written in the code; every other language is a gettext catalogue here."""

from datetime import date
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


class Voice:
    """A translator into one language. Always name it `t`: texts are extracted by that name."""

    def __init__(self, catalogue: NullTranslations, language: str) -> None:
        self._catalogue, self._language = catalogue, language

    def __call__(self, text: str, /, **values: object) -> str:
        return self._catalogue.gettext(text).format(**values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        return self._catalogue.ngettext(one, many, n).format(n=n, **values)

    def month(self, day: date, *, capital: bool = True) -> str:
        """Name a day's month. Without `capital`, it has one only in a language that always gives it one."""
        name = format_date(day, "LLLL", locale=self._language)
        return name.capitalize() if capital else name


@cache
def voice(language: str) -> Voice:
    source = Path(__file__).with_name(f"{language}.po")
    if not source.exists():
        return Voice(NullTranslations(), "en")
    # Compiled in memory, so that there is no build step and no .mo file to go stale.
    compiled = BytesIO()
    with source.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return Voice(GNUTranslations(compiled), language)


def N_(text: str) -> str:  # noqa: N802 (gettext's usual name)
    """Mark a text for the catalogue without translating it. It is translated where it is used."""
    return text
