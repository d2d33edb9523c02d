"""Reads a catalogue, and leaves out each text that could break a message."""

import gettext
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from string import Formatter

from babel import Locale
from babel.messages.catalog import Message

from bot.locales.po_file import USUAL_NUMBERS, parse

log = logging.getLogger(__name__)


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
        numbers_by_form = Counter(map(found.form_for, USUAL_NUMBERS))
    except Exception as error:  # Babel has no one error for a file that it cannot read
        log.warning("%s cannot be read, so English stands in for it: %s", path, error)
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


def forms_of(message: Message) -> list[str]:
    return [message.string] if isinstance(message.string, str) else list(message.string or ())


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
