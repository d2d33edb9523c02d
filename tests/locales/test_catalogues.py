"""What each catalogue must hold to."""

import re
import unicodedata
from collections import Counter
from functools import cache

from bot.locales import voice
from bot.locales.catalogue import forms_of, load
from bot.locales.languages import ENGLISH, catalogues, locale_of
from bot.locales.option_names import option_names
from bot.screens import durations
from scripts.catalogue import TEMPLATE, read, texts_in_code
from tests.locales import button_labels, follows_the_languages_plurals, in_each_catalogue


@cache
def catalogue_of(language):
    return read(catalogues()[language], language) if language else read(TEMPLATE)


def messages(language=None):
    """Those of a catalogue, or of the template."""
    return list(catalogue_of(language))[1:]


def texts(language):
    """Each form of each translation, with its English."""
    for message in messages(language):
        english = message.id[-1] if message.pluralizable else message.id
        yield from ((english, form) for form in forms_of(message))


def marks(text):
    """What a translation must keep: commands, bold, small print, line breaks and emoji."""
    emoji = [each for each in text if unicodedata.category(each) == "So"]
    return Counter([*re.findall(r"`.*?`|\*\*|\n(?:-#|-|\d\.)?|<https.*?>", text), *emoji])


def glossary(catalogue):
    return dict(re.findall(r"(?m)^# ([\w ]+): (.+)$", catalogue.header_comment.partition("# Glossary")[2]))


def test_the_template_has_every_text_and_no_other():
    assert [message.id for message in messages()] == texts_in_code(), "run scripts.catalogue"


@in_each_catalogue
def test_it_has_every_text_with_its_comment_and_no_other(language):
    theirs, template = (
        {each.id: " ".join(each.auto_comments).split() for each in messages(which)}
        for which in (language, None)
    )
    assert theirs == template, "run scripts.catalogue"


@in_each_catalogue
def test_every_text_is_sound_and_in_use(language, caplog):
    found = load(catalogues()[language], locale_of(language))
    assert not caplog.text
    assert {*found.texts, *found.plurals} == set(texts_in_code())


@in_each_catalogue
def test_every_text_keeps_its_commands_marks_and_emoji(language):
    changed = [
        f"{english!r} -> {form!r}" for english, form in texts(language) if marks(form) != marks(english)
    ]
    assert not changed, "\n".join(changed)


@in_each_catalogue
def test_its_plural_rule_is_the_languages(language):
    assert follows_the_languages_plurals(catalogue_of(language), language)


@in_each_catalogue
def test_a_button_has_one_name_in_every_text_and_no_other_button_has_it(language):
    t = voice(language)
    labels = button_labels()
    assert len({t(label, number=1).casefold() for label in labels}) == len(labels) > 40
    misnamed = [
        f"{form!r} lacks **{t(label)}**"
        for english, form in texts(language)
        for label in labels
        if f"**{label}**" in english and f"**{t(label)}**" not in form
    ]
    assert not misnamed, "\n".join(misnamed)


@in_each_catalogue
def test_it_has_a_glossary(language):
    theirs, template = glossary(catalogue_of(language)), glossary(catalogue_of(None))
    assert theirs.keys() == template.keys() and len(template) > 20
    assert not theirs.items() & template.items()


@in_each_catalogue
def test_discord_takes_the_name_of_each_option(language):
    t = voice(language)
    assert option_names(t) == {english: t(f"option: {english}") for english in option_names(voice(ENGLISH))}


@in_each_catalogue
def test_each_word_typed_for_a_unit_is_read_and_never_as_another_unit(language):
    units = {"minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400}
    lists = {english.split()[2][:-1]: form for english, form in texts(language) if "typed for" in english}
    for unit, seconds in units.items():
        words = lists[unit].partition(":")[2].split()
        assert words
        for word in words:
            assert durations.read(f"2 {word}", voice(language)) == 2 * seconds, word
            assert durations.read(f"2 {word}", voice(ENGLISH)) in (2 * seconds, None), word


def test_polish_keeps_to_one_word_for_each_thing_and_to_its_own_option_names():
    polish = " ".join(form for _, form in texts("pl"))
    assert not re.search(r"(?i)poleceni|dotkn|dotyk|computers:|szar\w+ (kost|ścian)", polish)
