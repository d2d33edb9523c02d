"""Parses a .po file that was edited by hand, so that a slip of typing costs only its own text."""

import gettext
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
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_QUOTED = rf" +(?:{_STRING}\n)+"
_FORMS = "".join(rf"(?:msgstr\[{place}\]{_QUOTED})?" for place in range(1, len(_CATEGORIES)))
_SOUND_BODY = re.compile(
    rf"msgid{_QUOTED}(?:msgstr{_QUOTED}|msgid_plural{_QUOTED}msgstr\[0\]{_QUOTED}{_FORMS})"
)
_SOUND_LINE = re.compile(rf"(?:(?:msgid|msgid_plural|msgstr|msgstr\[\d\]) +)?{_STRING}")
_GAP = r"(?:(?:#.*)?\n)+"  # notes and blank lines
_SPACE = r"(?:[^\S\n]|\\n)"  # editors wrap a long text beside one
_MORE_WORDS = r'(?=(?:".*\n)+(?!"|msgid_plural|msgstr ))'  # and not English that lost its "msgid"
# Where a gap is taken to be inside an entry, and not between two.
_INNER_GAPS = (
    r'^msgid.*\n(?:(?:["#].*)?\n)*(?=msgstr|msgid_plural)',  # before its translation
    rf'^msgstr.*\n(?:(?:#.*\n)*{_MORE_WORDS}(?:".*\n)+)+',  # notes among its lines
    rf'(?:{_SPACE}|-|(?<!\\)")"\n{_GAP}{_MORE_WORDS}',  # after an unfinished line
    rf'"\n{_GAP}(?="{_SPACE}){_MORE_WORDS}',  # before a line that begins with a space
    rf'^msgstr\[.*\n(?:".*\n)*{_GAP}(?=msgstr\[[1-9])',  # between its plural forms
)
_PLURAL_RULE = re.compile(r'(?m)^(?!#).*?Plural-Forms: *(nplurals *= *\d[^"\\\n]*)')
# Obsolete texts, comments that Babel would try to understand, and the template's spare plural form.
_NOT_NEEDED = re.compile(r'(?m)^(?:(?:#.*\n)*#~.*|#[:-].*|msgstr\[[1-9]\] ""$(?!\n"))')


class _Catalogue(Catalog):
    """A catalogue that notes repeated texts, and ignores the header, which editors often spoil."""

    def __init__(self, locale: Locale, plural_rule: str) -> None:
        super().__init__(locale)
        try:
            self.mime_headers = [("Plural-Forms", plural_rule)]
            gettext.c2py(self.plural_expr)
        except (ValueError, SyntaxError):
            raise ValueError("its Plural-Forms rule is broken") from None
        self.repeats: list[Message] = []

    def __setitem__(self, key: Any, message: Message) -> None:
        if not key:
            message.string = ""
        elif key in self:
            self.repeats.append(message)
            return
        super().__setitem__(key, message)


def parse(path: Path, locale: Locale) -> tuple[Catalog, list[str]]:
    """Read a file, and list its slips."""
    try:
        text = "".join(f"{line.strip()}\n" for line in path.read_text("utf-8-sig").split("\n"))
    except UnicodeError:
        raise ValueError("it is not saved as UTF-8") from None
    for gap in _INNER_GAPS:
        text = re.sub(gap, _closed_up, text, flags=re.MULTILINE)
    own_rule = _PLURAL_RULE.search(text.replace('"\n"', ""))
    catalogue = _Catalogue(locale, own_rule[1] if own_rule else _usual_plural_rule(locale))
    text, slips = _without_slips(text)
    with redirect_stdout(StringIO()) as complaints:  # Babel prints them, and only one kind is left
        PoFileParser(catalogue).parse(StringIO(_NOT_NEEDED.sub(_blanked, text)))
    if where := re.search(r"line \d+", complaints.getvalue()):
        slips.append(
            f"{where[0]}: this language has no plural form after msgstr[{catalogue.num_plurals - 1}]"
        )
    slips += (
        f"line {each.lineno}: a text is left out, since its msgid is further up too"
        for each in catalogue.repeats
    )
    return catalogue, slips


def _without_slips(text: str) -> tuple[str, list[str]]:
    """Leave out each mistyped entry. Babel would cut its letters off, or give them to the next text."""
    slips = []

    def if_sound(entry: re.Match[str]) -> str:
        if _SOUND_BODY.fullmatch(entry["body"]):
            return entry[0]
        offset, why = _slip_in(entry["body"])
        line = text.count("\n", 0, entry.start("body")) + 1 + offset
        slips.append(f"line {line}: a text is left out, since {why}")
        return _blanked(entry)

    return _ENTRY.sub(if_sound, text), slips


def _slip_in(body: str) -> tuple[int, str]:
    """Say which of an entry's lines is wrong, and how."""
    for offset, line in enumerate(body.split("\n")[:-1]):
        if not _SOUND_LINE.fullmatch(line):
            return offset, r'the line is not like msgstr "…", with \" for any " inside'
    return 0, "it is not one msgid followed by one msgstr, or by its plural forms in order"


def _closed_up(found: re.Match[str]) -> str:
    return re.sub(r"(?m)^(#.*)?\n", '""\n', found[0])


def _blanked(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")  # so that the lines keep their numbers


def _usual_plural_rule(locale: Locale) -> str:
    used = set(map(locale.plural_form, USUAL_NUMBERS))
    *told_apart, _ = (category for category in _CATEGORIES if category in used)  # the last takes the rest
    return to_gettext(PluralRule({category: locale.plural_form.rules[category] for category in told_apart}))
