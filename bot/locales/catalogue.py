"""Reads a catalogue, and leaves out each text that could break a message."""

import gettext
import logging
import re
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from string import Formatter

from babel import Locale
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileParser
from babel.plural import PluralRule, to_gettext

log = logging.getLogger(__name__)

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")  # of plurals, in the order of a text's forms
_USUAL_NUMBERS = range(200)  # a form for millions, which some languages have, is not asked for
_ENTRY = re.compile(r"(?m)(?:^.*\S.*\n?)+")
_SOUND_LINE = re.compile(r'#.*|(?:(?:msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?) +)?".*"')
# Headers that editors fill in ways that Babel refuses, and the template's spare plural form.
_NOT_NEEDED = re.compile(r'(?m)^"(?:POT?-\w+-Date|Language):.*|^msgstr\[[1-9]\] ""$(?!\n")')


@dataclass(frozen=True, slots=True)
class Translations:
    texts: dict[str, str] = field(default_factory=dict)
    plurals: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    form_for: Callable[[int], int] = lambda _: 0  # the place of a number's form among a plural's


def load(path: Path, locale: Locale) -> Translations:
    """Give the sound translations in a file. Whatever is wrong with it is logged."""
    try:
        catalogue, slips = parse(path, locale)
        found = Translations(form_for=gettext.c2py(catalogue.plural_expr))
        numbers_by_form = Counter(map(found.form_for, _USUAL_NUMBERS))
    except Exception as error:  # Babel has no one error for a file that it cannot read
        why = "it is not saved as UTF-8" if isinstance(error, UnicodeError) else error
        log.warning("%s cannot be read, so English stands in for it: %s", path, why)
        return Translations()
    for slip in slips:
        log.warning("%s, %s", path, slip)
    for message in catalogue:
        forms = forms_of(message)
        if not message.id or message.fuzzy or not any(forms):
            continue
        if fault := _fault_in(message, numbers_by_form):
            log.warning("%s, line %s: English stands in for a text, since %s", path, message.lineno, fault)
        elif isinstance(message.id, str):
            found.texts[message.id] = forms[0]
        else:
            found.plurals[tuple(message.id)] = forms
    return found


def parse(path: Path, locale: Locale) -> tuple[Catalog, list[str]]:
    """Read a .po file, and list its slips of typing. Each costs only its own text."""
    text, slips = path.read_text("utf-8-sig"), []

    def sound(entry: re.Match[str]) -> str:
        # Babel would cut the first and last letters from a text that lacks its quotation marks.
        for offset, line in enumerate(entry[0].splitlines()):
            if not _SOUND_LINE.fullmatch(line.strip()):
                number = text.count("\n", 0, entry.start()) + offset + 1
                slips.append(f'line {number}: a text is left out, since the line is not like msgstr "…"')
                return "\n" * entry[0].count("\n")
        return entry[0]

    catalogue = Catalog(locale)
    catalogue.mime_headers = [("Plural-Forms", _usual_plural_rule(locale))]  # unless the file has its own
    with redirect_stdout(StringIO()) as complaints:  # Babel prints them
        PoFileParser(catalogue).parse(StringIO(_NOT_NEEDED.sub("", _ENTRY.sub(sound, text))))
    if complaints.getvalue():
        slips.append(" ".join(complaints.getvalue().replace("WARNING:", "").split()))
    return catalogue, slips


def forms_of(message: Message) -> list[str]:
    return [message.string] if isinstance(message.string, str) else list(message.string or ())


def _usual_plural_rule(locale: Locale) -> str:
    used = set(map(locale.plural_form, _USUAL_NUMBERS))
    *told_apart, _ = (category for category in _CATEGORIES if category in used)  # the last takes the rest
    return to_gettext(PluralRule({category: locale.plural_form.rules[category] for category in told_apart}))


def _fault_in(message: Message, numbers_by_form: Counter[int]) -> str | None:
    """Say why a translation cannot be used, if it cannot."""
    english = message.id if isinstance(message.id, str) else message.id[-1]
    wanted, forms = _placeholders(english), dict(enumerate(forms_of(message)))
    for place in {*numbers_by_form, *filter(forms.get, forms)} if message.pluralizable else {0}:
        if not (form := forms.get(place, "")).strip():
            return f"its plural form msgstr[{place}] is empty" if message.pluralizable else "it is empty"
        try:
            theirs = _placeholders(form)
        except ValueError:
            return "it has a { or a } with no partner"
        # A form for one number alone may spell it out, as in "one point".
        spelt_out = message.pluralizable and numbers_by_form[place] == 1
        if wanted != theirs and not (spelt_out and wanted == theirs + _placeholders("{n}")):
            return "its {placeholders} are not those of the English"
        # This keeps every button within Discord's 80 characters, and a thread's name within its 100.
        if len(form) > (most := 2 * len(english) + 25):
            return f"it is longer than {most} characters"
    return None


def _placeholders(text: str) -> Counter[tuple[str | None, ...]]:
    return Counter(tuple(each) for _, *each in Formatter().parse(text) if each[0] is not None)
