"""The bot's languages: English, and one for each catalogue in this folder."""

import logging
from functools import cache
from pathlib import Path
from typing import NewType

from babel import Locale, UnknownLocaleError, get_locale_identifier, parse_locale

log = logging.getLogger(__name__)

# A tag such as "pl" or "pt-BR". It is stored, and so can outlive its catalogue.
Language = NewType("Language", str)
ENGLISH = Language("en")
FOLDER = Path(__file__).parent

_SAME_LANGUAGE = {"nb": "no"}  # Discord has one Norwegian


@cache
def catalogues() -> dict[Language, Path]:
    """Find the catalogues. A file's name gives its language, as in `de.po` or `pt_BR.po`."""
    found = {}
    for path in sorted(FOLDER.glob("[!.]*.po")):
        try:
            tag = get_locale_identifier(parse_locale(path.stem.replace("-", "_")), sep="-")
            locale_of(tag)
            found[Language(tag)] = path
        except (ValueError, UnknownLocaleError):
            log.warning("%s is left out: name it after its language, as in de.po or pt_BR.po", path)
    return found


def languages() -> list[Language]:
    return [*dict.fromkeys([ENGLISH, *catalogues()])]


def locale_of(tag: str) -> Locale:
    return Locale.parse(tag.replace("-", "_"))


def own_name(language: Language) -> str:
    """Name a language as its own speakers do."""
    return locale_of(language).get_display_name() or language


def nearest(tag: str) -> Language | None:
    """Find the language for a locale such as `es-419`: its own region's, or else that of any region."""
    wanted = tag.replace("_", "-").lower()
    candidates = [each for each in languages() if _base(each) == _base(wanted)]
    return min(candidates, key=lambda each: (each.lower() != wanted, "-" in each), default=None)


def _base(tag: str) -> str:
    base = tag.partition("-")[0]
    return _SAME_LANGUAGE.get(base, base)
