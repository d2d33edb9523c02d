import pytest

from bot.locales.languages import catalogues, languages

# The ids let one language be tested alone, as with `-k in-de`.
in_each_language = pytest.mark.parametrize("language", languages(), ids="in-{}".format)
in_each_catalogue = pytest.mark.parametrize("language", catalogues(), ids="in-{}".format)
