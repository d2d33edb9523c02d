"""A language is one file, and no fault in that file stops a game."""

import shutil
from dataclasses import replace
from io import BytesIO

import discord
import pytest
from babel import Locale
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from bot.demo.simulation import open_simulation
from bot.locales import languages as found
from bot.locales import voice
from bot.locales.catalogue import load
from bot.screens import durations
from harness.loopback.commands import length_of
from scripts.catalogue import TEMPLATE, read, save, update
from tests.locales import follows_the_languages_plurals

ITALIAN = """
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

msgid "Join"
msgstr "Partecipa"

msgid "**Your secret card**"
msgstr "**La tua carta è segreta**"

msgid "option: hourglass"
msgstr "clessidra"

msgid "Open a game in this channel"
msgstr "Apri una partita in questo canale"

msgid "{n} point"
msgid_plural "{n} points"
msgstr[0] "{n} punto"
msgstr[1] "{n} punti"
"""
CLOCK = "⏳ Hourglass: {duration}. Your card vanishes {when}."
# Each of Discord's languages by its own tag, which is more than a list of choices may hold.
DISCORDS = sorted({each.value for each in discord.Locale} - {"en-US", "en-GB", "es-419"})


@pytest.fixture
def drop(tmp_path, monkeypatch):
    """Puts a file among the catalogues, or takes one away. The bot sees that when it next starts."""
    folder = tmp_path / "locales"
    folder.mkdir()
    shutil.copy(found.catalogues()["pl"], folder)
    monkeypatch.setattr(found, "FOLDER", folder)

    def forget():
        found.catalogues.cache_clear()
        found.nearest.cache_clear()
        voice.cache_clear()

    def drop(name, content):
        if content is None:
            (folder / name).unlink()
        elif isinstance(content, Catalog):
            save(folder / name, content)
        else:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        forget()

    forget()
    yield drop
    forget()


def entry(english, translation, flag=""):
    return f'\n{flag}\nmsgid "{english}"\nmsgstr "{translation}"\n'


def registered(scene, command, option=None):
    (group,) = scene.world.commands
    (node,) = (each for each in group["options"] if each["name"] == command)
    return next(each for each in node["options"] if each["name"] == option) if option else node


async def test_one_file_adds_a_language_everywhere(drop, scene):
    drop("it.po", ITALIAN)
    await scene.restart()
    assert registered(scene, "start")["description_localizations"]["it"].startswith("Apri una partita")
    assert registered(scene, "start", "hourglass")["name_localizations"]["it"] == "clessidra"
    for command in ("start", "night", "settings"):
        offered = {each["value"]: each["name"] for each in registered(scene, command, "language")["choices"]}
        assert [*offered.items()] == [("en", "English"), ("it", "italiano"), ("pl", "polski")]
    scene.members[1] = replace(scene.members[1], locale="it")
    await scene.lobby(language="it", variant="easy")
    assert scene.table.the("join").buttons("join")[0]["label"] == "Partecipa"
    await scene.press(scene.members[0], "begin")
    assert "Hourglass: 100 secondi" in scene.table.the("card").text
    assert ["La tua carta è" in scene.dms(member)[0].text for member in scene.members[:2]] == [False, True]
    await scene.get_ready(2)
    await scene.play()
    assert "punt" in scene.table.the("rematch").text and "wins" in scene.table.the("rematch").text


async def test_the_demo_speaks_it_too(drop):
    drop("it.po", ITALIAN)
    async with open_simulation("it") as simulation:
        await simulation.start_game()
        assert "Partecipa" in str(simulation.messages()[0].components)


@pytest.mark.parametrize(
    "saved",
    [
        ITALIAN.encode("utf-8-sig"),
        ITALIAN.replace("\n", "\r\n"),
        ITALIAN.replace("\n", "  \n").strip(),
        ITALIAN.replace("utf-8", "CHARSET"),
        ITALIAN.replace("utf-8", "iso-8859-1"),
        ITALIAN[ITALIAN.index('msgid "Join"') :],
        ITALIAN.replace('n"\n', 'n"\n"POT-Creation-Date: \\n"\n"PO-Revision-Date: 2026-03-04\\n"\n', 1),
        ITALIAN.replace('n"\n', 'n"\n"Language: Italian (Italy)\\n"\n', 1),
        ITALIAN.replace('n"\n', 'n"\n"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"\n', 1),
        ITALIAN.replace("\n\n", "\n"),
        ITALIAN.replace("\n\n", "\n").replace("tua carta", 'tua "\n\n"carta'),
        ITALIAN.replace("tua carta", 'tua "\n"carta').replace("\n", "\n\n"),
        ITALIAN.replace("tua carta", 'tua"\n" carta').replace("\n", "\r\r\n"),
        ITALIAN.replace("tua carta", 'tua "\n\n# Or "la"?\n"carta').replace("\nmsgstr[", "\n\n# n\nmsgstr["),
        ITALIAN.replace("tua carta", 'tua "\n\n#. Or?\n"carta').replace("\nmsgstr[", "\n\n#. n\nmsgstr["),
        ITALIAN.replace("\nmsgstr", '\n# msgstr "Prima"\n#----\nmsgstr'),
        ITALIAN.replace(
            'msgid "**', '#, fuzzy\n#~| msgid "A"\n#~ msgid "B"\n#~ msgstr "C"\n\n#----\nmsgid "**'
        ),
    ],
    ids=[
        "with a BOM",
        "on Windows",
        "with spaces",
        "no charset",
        "another charset named",
        "no header",
        "dates",
        "a name",
        "no plural rule",
        "no blank lines",
        "one blank line, inside a text",
        "double-spaced",
        "double-spaced and wrapped before a space",
        "notes after blank lines",
        "notes with a dot",
        "notes inside entries",
        "an obsolete text",
    ],
)
def test_a_file_as_people_save_it_reads_the_same_and_the_script_keeps_it(drop, saved, caplog):
    drop("it.po", saved)
    for _ in ("as saved", "as updated"):
        assert voice("it")("**Your secret card**") == "**La tua carta è segreta**"
        assert voice("it").plural("{n} point", "{n} points", 2) == "2 punti"
        update(found.catalogues()["it"], "it", read(TEMPLATE))
        voice.cache_clear()
    assert not caplog.text


def test_a_wrapped_catalogue_with_doubled_line_ends_reads_the_same(tmp_path, caplog):
    french, wrapped, mailed = found.catalogues()["fr"], BytesIO(), tmp_path / "fr.po"
    write_po(wrapped, read(french), width=76)
    mailed.write_bytes(wrapped.getvalue().replace(b"\n", b"\r\r\n"))
    assert load(mailed, Locale("fr")).texts == load(french, Locale("fr")).texts
    assert not caplog.text


@pytest.mark.parametrize(
    ("saved", "why"),
    [
        (ITALIAN.encode("utf-16"), "UTF-8"),
        (ITALIAN.encode("cp1252"), "UTF-8"),
        (bytes(range(256)), "UTF-8"),
        ("<html>Not found</html>", "line 1"),
        (ITALIAN.replace('n"\n', 'n"\n"Plural-Forms: nplurals=2; plural=n=1;\\n"\n', 1), "Plural-Forms"),
        (ITALIAN.replace('n"\n', 'n"\n"Plural-Forms: nplurals=2, plural=n>1\\n"\n', 1), "Plural-Forms"),
    ],
    ids=["UTF-16", "Windows-1252", "binary", "a web page", "a broken rule", "a rule with a comma"],
)
def test_a_file_that_cannot_be_read_is_named_and_english_stands_in(drop, saved, why, caplog):
    drop("it.po", saved)
    assert voice("it")("Join") == "Join"
    assert "it.po" in caplog.text and why in caplog.text


@pytest.mark.parametrize(
    "name", ["italian.po", "it (1).po", "xx.po", "it_XX_what.po", "pl-copy.po", "pl_2025.po", "pl.v2.po"]
)
def test_a_file_that_is_named_after_no_language_is_left_out_with_a_word(drop, name, caplog):
    drop(name, ITALIAN)
    assert found.languages() == ["en", "pl"]
    assert f"{name} is left out" in caplog.text


def test_a_second_file_for_a_language_is_left_out_with_a_word(drop, caplog):
    drop("it_CH.po", ITALIAN)
    drop("it-CH.po", "")
    assert voice("it-CH")("Join") == "Partecipa"
    assert "it-CH.po is left out: it_CH.po is in the same language" in caplog.text


@pytest.mark.parametrize(
    "slip",
    [
        '#, fuzzy\nmsgid "Leave"',
        '#. A button.\nmsgstr "Esci"',
        '#. A button.\nmsgstr "Leave"\nmsgstr "Esci"',
        'msgid "Leave"\nmsgstr "Vai"\nmsgstr "Esci"',
        '"Leave"\nmsgstr "Esci"',
        '"Leave"\n"Esci"\n',
        '#. A button.\n"Vai"',
        '#. A button.\n"Vai" is too harsh',
        '# msgid "{n} point"\nmsgstr[1] "{n} punti"',
        '#, fuzzy\nmsgid "Join"\nmsgstr "Esci"',
        'msgid "Join"\nmsgid_plural "Joins"\nmsgstr[0] "Esci"\nmsgstr[1] "Uscite"',
        'msgid "Leave"\nmsgstr "" "Esci"',
        'msgid "Join"\nmsgstr "Esci"',
        'msgid "Leave"\nmsgstr "Esci" # was "Vai"',
        'msgid "Leave"\nmsgstr “Esci”',
    ],
)
@pytest.mark.parametrize("before", ['"Partecipa"', '""\n"Partecipa"'], ids=["one line", "two lines"])
def test_a_mistyped_entry_is_named_and_spoils_no_other(drop, before, slip, caplog):
    drop("it.po", f'msgid "Join"\nmsgstr {before}\n\n{slip}\nmsgid "Begin"\nmsgstr "Inizia"')
    assert list(map(voice("it"), ("Join", "Leave", "Begin"))) == ["Partecipa", "Leave", "Inizia"]
    assert caplog.text.count("a text is left out") == 1


@pytest.mark.parametrize(
    "slip", ['"Leave"\nmsgstr "Esci"', '"Leave"\nmsgid_plural "Leaves"\nmsgstr[0] "Esci"\nmsgstr[1] "Uscite"']
)
def test_a_lost_keyword_costs_one_text_in_a_file_without_blank_lines(drop, slip, caplog):
    drop("it.po", f'msgid "Join"\nmsgstr "Partecipa"\n#. A button.\n{slip}')
    assert list(map(voice("it"), ("Join", "Leave"))) == ["Partecipa", "Leave"]
    assert "line 4: a text is left out" in caplog.text


def test_a_text_that_ends_in_a_quotation_mark_is_finished(drop, caplog):
    drop("it.po", 'msgid "Join"\nmsgstr "\\"Partecipa\\""\n\n"Esci"')
    assert voice("it")("Join") == '"Partecipa"'
    assert "line 4: a text is left out" in caplog.text


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        (entry(CLOCK, "Clessidra: {durata}. {when}"), "placeholders"),
        (entry(CLOCK, "Clessidra: {duration}."), "placeholders"),
        (entry(CLOCK, "{duration.__class__} {when}"), "placeholders"),
        (entry(CLOCK, "{duration:d} {when}"), "placeholders"),
        (entry(CLOCK, "{duration} {when"), "no partner"),
        (entry(CLOCK, "{duration} {when} " + "molto " * 700), "longer than"),
        (entry(CLOCK, " "), "empty"),
        (entry(CLOCK, ""), ""),
        (entry(CLOCK, "Clessidra: {duration}. {when}", "#, fuzzy"), ""),
        (f'\nmsgid "{CLOCK}"\nmsgtsr "Clessidra"\n', "line 23"),
        (f'\nmsgid "{CLOCK}"\nmsgstr "Clessidra: {{duration}}. {{when}}.\n', "line 23"),
        (f'\nmsgid "{CLOCK}"\nmsgstr Clessidra: {{duration}}. {{when}}.\n', "line 23"),
        (f'\nmsgid "{CLOCK}"\nmsgstr "{{duration}}. {{when}},\n\nclessidra"\n', "line 23"),
    ],
    ids=lambda value: value[-22:].strip(),
)
async def test_a_broken_text_is_english_and_the_game_goes_on(drop, sim, broken, why, caplog):
    drop("it.po", ITALIAN + broken)
    sim.locales = {sim.members[0].id: "it"}
    await sim.hourglass()
    assert "Hourglass: 100 secondi" in sim.table.the("card").text
    assert "La tua carta è" in sim.dms(sim.members[0])[0].text
    assert why in caplog.text


def test_the_log_counts_the_lines_of_a_text_that_is_left_out(drop, caplog):
    drop("it.po", 'msgid "Join"\nmsgstr Partecipa\n\nmsgid "Leave"\nmsgstr "{esci}"')
    voice("it")
    assert [each.partition(", ")[2][:7] for each in caplog.messages] == ["line 2:", "line 4:"]


def test_a_plural_that_lacks_a_form_is_english(drop, caplog):
    drop("cs.po", ITALIAN)
    assert voice("cs").plural("{n} point", "{n} points", 5) == "5 points"
    assert "msgstr[2] is empty" in caplog.text


def test_forms_that_the_language_lacks_are_named_once(drop, caplog):
    drop("ja.po", ITALIAN)
    assert voice("ja").plural("{n} point", "{n} points", 5) == "5 punto"
    assert [each.partition(", ")[2] for each in caplog.messages] == [
        "line 17: this language has no plural form after msgstr[0]"
    ]


POINTS = 'msgid "{n} point"\nmsgid_plural "{n} points"\nmsgstr[0] ""\nmsgstr[1] ""\n'


@pytest.mark.parametrize(
    ("tag", "forms", "said"),
    [
        ("cs", ["{n} bod", "{n} body", "{n} bodů"], ["1 bod", "2 body", "5 bodů", "21 bodů"]),
        ("ru", ["{n} балл", "{n} балла", "{n} баллов"], ["1 балл", "2 балла", "5 баллов", "21 балл"]),
        ("nl", ["één punt", "{n} punten"], ["één punt", "2 punten", "5 punten", "21 punten"]),
        ("ja", ["{n}点", ""], ["1点", "2点", "5点", "21点"]),
        ("ru", ["один балл", "{n} балла", "{n} баллов"], ["1 point", "2 points", "5 points", "21 points"]),
    ],
)
def test_a_copy_of_the_template_takes_the_languages_plurals_and_the_script_keeps_them(drop, tag, forms, said):
    filled = POINTS.partition("msgstr")[0] + "".join(
        f'msgstr[{n}] "{each}"\n' for n, each in enumerate(forms)
    )
    drop(f"{tag}.po", TEMPLATE.read_text("utf-8").replace(POINTS, filled))
    for _ in ("as copied", "as updated"):
        assert [voice(tag).plural("{n} point", "{n} points", n) for n in (1, 2, 5, 21)] == said
        update(found.catalogues()[tag], tag, read(TEMPLATE))
        voice.cache_clear()


@pytest.mark.parametrize(
    "slip",
    ["", '"Language: lv\n', '"Language-Team: #latviski\\n"\n'],
    ids=["clean", "with a slip in its header", "with a # in its header"],
)
def test_a_file_that_has_a_plural_rule_is_read_by_it(drop, slip):
    rule = '"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "\n"n != 0 ? 1 : 2);\\n"'
    drop("lv.po", ITALIAN.replace('n"\n', f'n"\n{slip}{rule}\n', 1) + 'msgstr[2] "{n} niente"\n')
    said = [voice("lv").plural("{n} point", "{n} points", n) for n in (0, 1, 2)]
    assert said == ["0 niente", "1 punto", "2 punti"]


def test_the_script_gives_each_of_discords_languages_its_plural_rule(tmp_path):
    template = Catalog()
    for tag in DISCORDS:
        (path := tmp_path / f"{tag}.po").touch()
        update(path, tag, template)
        assert "Plural-Forms" in path.read_text("utf-8")
        assert follows_the_languages_plurals(read(path), tag), tag


def test_the_script_leaves_a_file_with_a_slip_as_it_is(tmp_path):
    (path := tmp_path / "it.po").write_text(slipped := ITALIAN.replace('"Partecipa"', '"Partecipa'), "utf-8")
    with pytest.raises(SystemExit, match="line 6"):
        update(path, "it", read(TEMPLATE))
    assert path.read_text("utf-8") == slipped


def test_the_script_names_a_translation_that_it_drops(tmp_path, capsys):
    (path := tmp_path / "it.po").write_text(ITALIAN.replace('"Join"', '"Joinn"'), "utf-8")
    update(path, "it", read(TEMPLATE))
    assert capsys.readouterr().out == "it.po: the bot has no text 'Joinn', so 'Partecipa' is dropped\n"


@pytest.mark.parametrize("name", ["Clessidra", "la clessidra", "variant", "x" * 33, "tempo!"])
async def test_a_name_or_a_description_that_discord_would_refuse_stays_english(drop, scene, name, caplog):
    long_description = entry("Label the tokens A1, A2… (helps screen readers)", "a" * 101)
    drop("it.po", ITALIAN.replace("clessidra", name) + long_description)
    await scene.restart()
    assert "it" in registered(scene, "start")["description_localizations"]
    assert "it" not in registered(scene, "start", "hourglass")["name_localizations"]
    assert "it" not in registered(scene, "start", "coordinates")["description_localizations"]
    assert "hourglass keeps its name" in caplog.text and "over 100 characters" in caplog.text


async def test_the_longest_texts_that_are_let_through_in_25_languages_fit_discords_limits(drop, scene):
    wordy = read(TEMPLATE)
    for number, message in enumerate(list(wordy)[1:]):
        if not message.pluralizable:
            most = 32 if message.id.startswith("option: ") else min(100, 2 * len(message.id) + 25)
            message.string = f"{message.id.removeprefix('option: ')}{number}".ljust(most, "x")
    drop("it.po", wordy)
    for tag in sorted(set(DISCORDS) - {"it", "pl"}, key=lambda tag: -len(found.own_name(tag)))[:22]:
        drop(f"{tag}.po", "")
    await scene.restart()
    assert len(registered(scene, "start", "language")["choices"]) == 25
    assert len(registered(scene, "start")["description_localizations"]["it"]) == 79
    assert 5000 < length_of(*scene.world.commands) <= 8000
    await scene.begin(language="it", variant="easy")
    await scene.play()
    assert scene.table.having("rematch")


async def test_more_languages_than_discord_can_list_are_found_by_typing(drop, sim):
    for tag in set(DISCORDS) - {"pl"}:
        drop(f"{tag}.po", ITALIAN if tag == "it" else "")
    await sim.restart()
    ala = sim.members[0]
    assert len(await ala.autocomplete(sim.room, "pstro start", "language", "")) == 25
    (offered,) = await ala.autocomplete(sim.room, "pstro start", "language", "Ital")
    assert (offered["name"], offered["value"]) == ("italiano", "it")
    assert "did not understand" in (await sim.slash(ala, "start", language="<@1> Klingon")).text
    assert len(sim.env.errors) == 1  # SimCord lists it, though the bot has answered
    await sim.lobby(language="Italiano")
    assert sim.table.the("join").buttons("join")[0]["label"] == "Partecipa"


@pytest.mark.parametrize("tag", DISCORDS)
def test_a_new_language_reads_back_the_durations_that_it_writes(drop, tag):
    drop(f"{tag}.po", "")
    t = voice(tag)
    for minutes in (1, 2, 15, 21, 60, 150, 5 * 60, 24 * 60, 54 * 60, 30 * 24 * 60):
        assert durations.read(durations.in_words(60 * minutes, t), t) == 60 * minutes


async def test_a_game_whose_language_has_gone_goes_on_in_english(drop, sim):
    drop("it.po", ITALIAN)
    sim.locales = {sim.members[0].id: "it"}
    await sim.begin(variant="easy")
    drop("it.po", None)
    await sim.restart()
    await sim.play()
    assert "point" in sim.table.the("rematch").text


def test_a_locale_prefers_its_own_region_and_then_the_language_without_one(drop):
    for name in ("es.po", "es_419.po", "pt_PT.po", "zh_Hans.po", "zh-Hant.po", "nb.po"):
        drop(name, "")
    wanted = {"es-419": "es-419", "es-ES": "es", "pt-BR": "pt-PT", "zh-TW": "zh-Hant", "no": "nb", "ja": None}
    assert {tag: found.nearest(tag) for tag in wanted} == wanted
