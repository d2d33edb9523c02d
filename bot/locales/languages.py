"""The bot's languages: English, and one for each catalogue in this folder."""

import logging
from functools import cache, lru_cache
from pathlib import Path
from typing import NewType

from babel import Locale, UnknownLocaleError, get_locale_identifier, parse_locale

log = logging.getLogger(__name__)

# A tag such as "pl" or "pt-BR". It is stored, and so can outlive its catalogue.
Language = NewType("Language", str)
ENGLISH = Language("en")
FOLDER = Path(__file__).parent

_SAME_LANGUAGE = {"nb": "no"}  # Discord has one Norwegian
_SCRIPTS = {"zh-cn": "Hans", "zh-tw": "Hant"}  # which Discord tells apart by region
# Every start lists these. Babel knows them too, but loads over 1 MB for each, used or not.
_OWN_NAMES = {
    "de": "Deutsch",
    "es": "español",
    "fr": "français",
    "pl": "polski",
    "pt-BR": "português (Brasil)",
    "uk": "українська",
}


@cache
def catalogues() -> dict[Language, Path]:
    """Find the catalogues. A file's name gives its language, as in `de.po` or `pt_BR.po`."""
    found: dict[Language, Path] = {}
    for path in sorted(FOLDER.glob("[!.]*.po"), reverse=True):  # so that pt_BR.po comes before pt-BR.po
        if not (language := named(path.stem)):
            log.warning("%s is left out: name it after its language, as in de.po or pt_BR.po", path)
        elif found.setdefault(language, path) != path:
            log.warning("%s is left out: %s is in the same language", path, found[language].name)
    return dict(sorted(found.items()))


def named(name: str) -> Language | None:
    """Give the language that a name such as `pt_BR` stands for. `de_copy` and `de.old` stand for none."""
    try:
        tag = get_locale_identifier(parse_locale(name.replace("-", "_")), sep="-")
        known = str(locale_of(tag)).split("_")
    except (ValueError, UnknownLocaleError):
        return None
    return Language(tag) if "." not in name and set(tag.split("-")) <= set(known) else None


def languages() -> list[Language]:
    return [*dict.fromkeys([ENGLISH, *catalogues()])]


def locale_of(tag: str) -> Locale:
    return Locale.parse(tag.replace("-", "_"))


def own_name(language: Language) -> str:
    """Name a language as its own speakers do."""
    return _OWN_NAMES.get(language) or locale_of(language).get_display_name() or language


@lru_cache(256)  # it is asked at every click
def nearest(tag: str) -> Language | None:
    """Find the language for a locale such as `es-419`: its own region's, or else that of any region."""
    wanted = tag.replace("_", "-").lower()
    candidates = [each for each in languages() if _base(each) == _base(wanted)]

    def distance(language: Language) -> tuple[bool, ...]:
        other_script = wanted in _SCRIPTS and locale_of(language).script != _SCRIPTS[wanted]
        return language.lower() != wanted, other_script, "-" in language

    return min(candidates, key=distance, default=None)


def _base(tag: str) -> str:
    base = tag.partition("-")[0]
    return _SAME_LANGUAGE.get(base, base)
