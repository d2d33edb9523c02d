import gettext
import re

import pytest

from bot.locales.languages import catalogues, languages, locale_of
from scripts.catalogue import TEMPLATE, read

# The ids let one language be tested alone, as with `-k in-de`.
in_each_language = pytest.mark.parametrize("language", languages(), ids="in-{}".format)
in_each_catalogue = pytest.mark.parametrize("language", catalogues(), ids="in-{}".format)


def noted_as(pattern):
    """The texts whose comment for translators matches."""
    found = (each for each in read(TEMPLATE) if re.search(pattern, " ".join(each.auto_comments)))
    return [each.id[-1] if each.pluralizable else each.id for each in found]


def button_labels():
    return noted_as("^(A title and a|A) button")


def follows_the_languages_plurals(catalogue, language):
    """Whether its rule tells apart just the numbers that the language does."""
    theirs, right = gettext.c2py(catalogue.plural_expr), locale_of(language).plural_form
    pairs = {(theirs(n), right(n)) for n in range(1200)}
    return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))
