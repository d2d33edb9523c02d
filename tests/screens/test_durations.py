import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.locales import voice
from bot.locales.languages import ENGLISH, languages
from bot.screens.durations import in_words, read

seeded = settings(derandomize=True, deadline=None)

MINUTES = {
    45: ["45m", " 45 min. ", "45 minutes", "in 45 mins", "４５ｍ", "45\xa0min", "za 45 minut"],
    90: ["90 MIN", "1.5h", "1,5 godziny", "1 hour and 30 minutes", "1h, 30m", "1 godz. 30 min"],
    150: ["2h30", "2H30M", "2 h 30", "2g30", "2 Stunden 30 Minuten", "2 godziny i 30 minut"],
    24 * 60: ["1 day", "1d", "1 DZIEŃ", "1 dzien"],
    54 * 60: ["2d 6h", "2d6h", "2 dni 6 godzin", "2 dn 6 godz", "2 дні 6 годин"],
    7 * 24 * 60: ["1w", "1 tydzień"],
}
UNCLEAR = [
    "",
    " ",
    "30",
    "2:30",
    "20.00",
    "2h3",
    "2h75",
    "1d 6",
    "1 month",
    "30s",
    "-5m",
    "h",
    "1h 1h",
    "30m 2h",
]
UNCLEAR += ["1,000m", "1 000 m", "1e3m", "tomorrow", "8pm", "½h", "٣h", "2-3h", "2h 30 40", "inf h"]
UNCLEAR += ["1.30h", "2,30 h", "1.5h30"]


@pytest.mark.parametrize(("typed", "minutes"), [(each, n) for n, ways in MINUTES.items() for each in ways])
def test_it_reads_what_people_type(typed, minutes):
    assert read(typed, voice(ENGLISH)) == 60 * minutes


@pytest.mark.parametrize("typed", UNCLEAR)
def test_it_guesses_nothing(typed):
    assert read(typed, voice(ENGLISH)) is None


@seeded
@given(st.integers(1, 30 * 24 * 60), st.sampled_from(languages()))
def test_it_reads_back_what_it_writes(minutes, language):
    t = voice(language)
    assert read(in_words(60 * minutes, t), t) == 60 * minutes


@seeded
@given(st.text("0123456789 .,:hmdw-½٣²", max_size=60) | st.text(max_size=60))
def test_no_text_breaks_it(typed):
    assert (read(typed, voice(ENGLISH)) or 0) >= 0


def test_a_letter_that_two_languages_share_means_what_it_does_to_the_reader():
    read_by = {language: read("2t", voice(language)) for language in ("de", "pl", "en")}
    assert read_by == {"de": 2 * 86400, "pl": 14 * 86400, "en": None}
