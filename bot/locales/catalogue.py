"""Reads a catalogue, and leaves out each text that could break a message."""

import logging
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from string import Formatter

from babel import Locale
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po

log = logging.getLogger(__name__)

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")  # of plurals, in the order of a text's forms


@dataclass(frozen=True, slots=True)
class Translations:
    texts: dict[str, str] = field(default_factory=dict)
    plurals: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict)  # the forms, by category


def load(path: Path, locale: Locale) -> Translations:
    """Give the sound translations in a file. Whatever is wrong with it is logged."""
    found, categories = Translations(), plural_categories(locale)
    try:
        catalogue = parse(path)
    except Exception as error:  # Babel has no one error for a file that it cannot read
        log.warning("%s is not a catalogue in UTF-8, so English stands in for it: %s", path, error)
        return found
    for message in catalogue:
        forms = forms_of(message)
        if not message.id or message.fuzzy or not any(forms):
            continue
        if fault := fault_in(message, len(categories)):
            log.warning("%s, line %s: English stands in for a text, since %s", path, message.lineno, fault)
        elif isinstance(message.id, str):
            found.texts[message.id] = forms[0]
        else:
            found.plurals[tuple(message.id)] = dict(zip(categories, forms, strict=False), other=forms[-1])
    return found


def parse(path: Path) -> Catalog:
    """Read a .po file. A line that makes no sense costs only its own text."""
    with redirect_stdout(StringIO()) as complaints:  # Babel prints them
        catalogue = read_po(StringIO(path.read_text("utf-8-sig")))
    if complaints.getvalue():
        log.warning("%s: %s", path, " ".join(complaints.getvalue().replace("WARNING:", "").split()))
    return catalogue


def plural_categories(locale: Locale) -> list[str]:
    """List the forms that a plural needs. That for millions, which some languages have, is not asked for."""
    used = set(map(locale.plural_form, range(200)))
    return [category for category in _CATEGORIES if category in used]


def forms_of(message: Message) -> list[str]:
    return [message.string] if isinstance(message.string, str) else list(message.string or ())


def fault_in(message: Message, forms_needed: int) -> str | None:
    """Say why a translation cannot be used, if it cannot."""
    english, forms = message.id if isinstance(message.id, str) else message.id[-1], forms_of(message)
    if not all(map(str.strip, forms)) or (message.pluralizable and len(forms) < forms_needed):
        return "it or one of its plural forms is empty"
    try:
        if any(placeholders(form) != placeholders(english) for form in forms):
            return "its {placeholders} are not those of the English"
    except ValueError:
        return "it has a { or a } with no partner"
    # This keeps every button within Discord's 80 characters, and a thread's name within its 100.
    if max(map(len, forms)) > (most := 2 * len(english) + 25):
        return f"it is longer than {most} characters"
    return None


def placeholders(text: str) -> list[str]:
    fields = Formatter().parse(text)
    return sorted(f"{name}!{conversion}:{style}" for _, name, style, conversion in fields if name is not None)
