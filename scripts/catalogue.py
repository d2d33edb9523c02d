"""Brings the template and every catalogue up to date with the code: `python -m scripts.catalogue`.

Given a language, as in `python -m scripts.catalogue it`, it also starts a catalogue for that.
"""

import ast
import re
import sys
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from bot.locales.catalogue import fault_in, forms_of, parse, plural_categories
from bot.locales.languages import FOLDER, catalogues, locale_of

ROOT = Path(__file__).parents[1]
TEMPLATE = FOLDER / "template.pot"
TEXT_ARGUMENTS = {"t": 1, "_t": 1, "N_": 1, "plural": 2}


@cache
def texts_in_code():
    """By the syntax tree, since Babel's own extractor misses calls inside f-strings on Python 3.11."""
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


def fresh_template():
    """The texts in the code, with the comments for translators, which are written in the template itself."""
    old = parse(TEMPLATE)
    template = Catalog(header_comment=old.header_comment, fuzzy=False)
    for text in texts_in_code():
        template.add(text, auto_comments=old[text].auto_comments if text in old else ())
    return template


def updated(language, template):
    path = catalogues().get(language) or FOLDER / f"{language.replace('-', '_')}.po"
    if path.exists():
        catalogue = parse(path)
    else:
        catalogue = Catalog(locale_of(language), header_comment=template.header_comment, fuzzy=False)
    for message in catalogue:
        message.auto_comments = []
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    return path, catalogue


def save(path, catalogue):
    written = BytesIO()
    write_po(written, catalogue, width=0, ignore_obsolete=True)
    # Babel adds dates, and placeholders for a team that does not exist.
    filler = rb'(?m)^"(Project|Report|POT?-|Last-|Language-Team|Generated).*\n'
    path.write_bytes(re.sub(filler, b"", written.getvalue()))


def main(asked):
    save(TEMPLATE, template := fresh_template())
    for language in asked or catalogues():
        path, catalogue = updated(language, template)
        save(path, catalogue)
        begun = [message for message in list(catalogue)[1:] if any(forms_of(message))]
        print(f"{path.relative_to(ROOT)}: {len(catalogue) - len(begun)} texts to translate")
        for message in begun:
            if fault := fault_in(message, len(plural_categories(locale_of(language)))):
                print(f"  {message.id!r}: {fault}")


if __name__ == "__main__":
    main(sys.argv[1:])
