"""Brings the template and every catalogue up to date with the code: `python -m scripts.catalogue`.

Given a language, as in `python -m scripts.catalogue it`, it starts or updates only that one.
"""

import argparse
import ast
import re
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from bot.locales.catalogue import forms_of, load
from bot.locales.languages import ENGLISH, FOLDER, catalogues, locale_of, named
from bot.locales.po_file import parse

ROOT = Path(__file__).parents[1]
TEMPLATE = FOLDER / "template.pot"
TEXT_ARGUMENTS = {"t": 1, "_t": 1, "N_": 1, "plural": 2}


@cache
def texts_in_code():
    """List the texts to translate. Babel's own extractor misses calls inside f-strings on Python 3.11."""
    texts = {}
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            arguments = call.args[: TEXT_ARGUMENTS.get(name, 0)]
            if arguments and all(isinstance(argument, ast.Constant) for argument in arguments):
                values = tuple(argument.value for argument in arguments)
                texts[values if name == "plural" else values[0]] = None
    return list(texts)


def read(path, language=ENGLISH):
    """Read a catalogue, or exit if it has a slip, since writing it again would lose that text."""
    try:
        catalogue, slips = parse(path, locale_of(language))
    except ValueError as error:
        slips = [error]
    if slips:
        sys.exit("\n".join(f"{path.name} was not changed: {slip}" for slip in slips))
    return catalogue


def fresh_template():
    """Build the template from the texts in the code, keeping the old one's comments for translators."""
    old = read(TEMPLATE)
    template = Catalog(header_comment=old.header_comment, fuzzy=False)
    for text in texts_in_code():
        template.add(text, auto_comments=old[text].auto_comments if text in old else ())
    return template


def update(path, language, template):
    catalogue = read(path if path.exists() else TEMPLATE, language)
    for message in catalogue:
        message.auto_comments = []
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue.obsolete.values():
        if any(forms_of(message)):
            print(f"{path.name}: the bot has no text {message.id!r}, so {message.string!r} is dropped")
    catalogue.fuzzy = False
    save(path, catalogue)


def save(path, catalogue):
    written = BytesIO()
    write_po(written, catalogue, width=0, ignore_obsolete=True)
    # Babel adds dates, and placeholders for a team that does not exist.
    filler = rb'(?m)^"(Project|Report|POT?-|Last-|Language-Team|Generated).*\n'
    path.write_bytes(re.sub(filler, b"", written.getvalue()))


def language_named(name):
    if not (language := named(name)):
        raise argparse.ArgumentTypeError(f"{name!r} is not a language's tag, such as it or zh-TW")
    return language


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", type=language_named)
    asked = parser.parse_args().languages
    save(TEMPLATE, template := fresh_template())
    for language in asked or catalogues():
        path = catalogues().get(language) or FOLDER / f"{language.replace('-', '_')}.po"
        update(path, language, template)
        sound = load(path, locale_of(language))  # which logs each broken text
        left = len(template) - len(sound.texts) - len(sound.plurals)
        print(f"{path.relative_to(ROOT)}: {left} texts to translate or mend")


if __name__ == "__main__":
    main()
