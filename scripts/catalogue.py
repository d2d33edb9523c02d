"""Brings a language's catalogue up to date with the code: `python -m scripts.catalogue pl`."""

import ast
import re
import sys
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
TEXT_ARGUMENTS = {"t": 1, "_t": 1, "N_": 1, "plural": 2}


def texts_in_code():
    """By the syntax tree, since Babel's own extractor misses calls inside f-strings on Python 3.11."""
    template = Catalog()
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/*.py")]):
        calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            arguments = call.args[: TEXT_ARGUMENTS.get(name, 0)]
            if arguments and all(isinstance(argument, ast.Constant) for argument in arguments):
                texts = tuple(argument.value for argument in arguments)
                template.add(texts if name == "plural" else texts[0])
    return template


def read_catalogue(language):
    path = ROOT / "bot" / "locales" / f"{language}.po"
    if not path.exists():
        return path, Catalog(
            language, header_comment="# Pstro's texts. MIT licence.", project="Pstro", fuzzy=False
        )
    with path.open("rb") as file:
        return path, read_po(file)


def save(path, catalogue):
    written = BytesIO()
    write_po(written, catalogue, width=0, ignore_obsolete=True)
    # Babel adds dates, and placeholders for a team that does not exist.
    filler = rb'(?m)^"(Project|Report|POT?-|Last-|Language-Team|Generated).*\n'
    path.write_bytes(re.sub(filler, b"", written.getvalue()))


if __name__ == "__main__":
    path, catalogue = read_catalogue(sys.argv[1])
    catalogue.update(texts_in_code(), no_fuzzy_matching=True, update_creation_date=False)
    save(path, catalogue)
    missing = sum(not any(message.string or ()) for message in catalogue)
    print(f"{path.relative_to(ROOT)}: {missing} texts to translate")
