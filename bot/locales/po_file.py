"""Parses a .po file that was edited by hand, so that a slip of typing costs only its own text."""

import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from babel import Locale
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileParser
from babel.plural import PluralRule, to_gettext

USUAL_NUMBERS = range(200)  # a plural form for millions, which some languages have, is not asked for
_CATEGORIES = ("zero", "one", "two", "few", "many", "other")  # of plurals, in the order of a text's forms

_ENTRY = re.compile(r"(?m)^(?:#.*\n)*(?P<body>[^#\n].*\n(?:(?!#|msgid ).+\n)*)")
_QUOTED = r' +(?:"[^"\\\n]*(?:\\.[^"\\\n]*)*"\n)+'
_FORMS = "".join(rf"(?:msgstr\[{place}\]{_QUOTED})?" for place in range(1, len(_CATEGORIES)))
_SOUND_BODY = re.compile(
    rf"msgid{_QUOTED}(?:msgstr{_QUOTED}|msgid_plural{_QUOTED}msgstr\[0\]{_QUOTED}{_FORMS})"
)
_COMMENT_IN_A_BODY = re.compile(r'(?m)^#.*(?=(?:\n#.*)*\n(?:msgstr|msgid_plural|"))')
# Obsolete texts, comments that Babel would try to understand, and the template's spare plural form.
_NOT_NEEDED = re.compile(r'(?m)^(?:(?:#.*\n)*#~.*|#[:-].*|msgstr\[[1-9]\] ""$(?!\n"))')


class _Catalogue(Catalog):
    """Takes only the plural rule from a header. Editors fill in the rest in ways that Babel refuses."""

    def __setitem__(self, key: Any, message: Message) -> None:
        if not key:
            message.string = "".join(re.findall(r"Plural-Forms: *nplurals *= *\d.*", str(message.string)))
        super().__setitem__(key, message)


def parse(path: Path, locale: Locale) -> tuple[Catalog, list[str]]:
    """Read a file, and list its slips."""
    try:
        text = "".join(f"{line.strip()}\n" for line in path.read_text("utf-8-sig").split("\n"))
    except UnicodeError:
        raise ValueError("it is not saved as UTF-8") from None
    text, slips = _without_slips(_COMMENT_IN_A_BODY.sub('""', text))
    catalogue = _Catalogue(locale)
    catalogue.mime_headers = [("Plural-Forms", _usual_plural_rule(locale))]  # unless the file has its own
    with redirect_stdout(StringIO()) as complaints:  # Babel prints them, and only one kind is left
        PoFileParser(catalogue).parse(StringIO(_NOT_NEEDED.sub(_blanked, text)))
    if complaints.getvalue():
        slips.append(f"this language has no plural form after msgstr[{catalogue.num_plurals - 1}]")
    return catalogue, slips


def _without_slips(text: str) -> tuple[str, list[str]]:
    """Leave out each mistyped entry. Babel would cut its letters off, or give them to the next text."""
    slips = []

    def if_sound(entry: re.Match[str]) -> str:
        if _SOUND_BODY.fullmatch(entry["body"]):
            return entry[0]
        line = text.count("\n", 0, entry.start("body")) + 1
        slips.append(f'line {line}: a text is left out, since it is not a msgid "…" and then its msgstr "…"')
        return _blanked(entry)

    return _ENTRY.sub(if_sound, text), slips


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")  # so that the lines keep their numbers


def _usual_plural_rule(locale: Locale) -> str:
    used = set(map(locale.plural_form, USUAL_NUMBERS))
    *told_apart, _ = (category for category in _CATEGORIES if category in used)  # the last takes the rest
    return to_gettext(PluralRule({category: locale.plural_form.rules[category] for category in told_apart}))
