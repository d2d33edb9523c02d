from datetime import date

import discord
import pytest

from bot.cli import main
from bot.locales import voice
from bot.locales.languages import languages, locale_of, own_name
from bot.locales.option_names import option_names
from bot.night.refusals import NightRefusal
from bot.registration import define_commands, language_of
from bot.screens.answers import RULES_REFUSALS, RequestRefusal, refusal
from bot.table.refusals import TableRefusal


def test_polish_plurals():
    said = [voice("pl").plural("{n} point", "{n} points", n) for n in (0, 1, 2, 5, 12, 22)]
    assert said == ["0 punktów", "1 punkt", "2 punkty", "5 punktów", "12 punktów", "22 punkty"]


def test_our_languages_are_named_as_babel_names_them_but_without_its_data(monkeypatch):
    names = {each: locale_of(each).get_display_name() for each in ("de", "es", "fr", "pl", "pt-BR", "uk")}
    monkeypatch.delattr("bot.locales.languages.locale_of")
    assert {each: own_name(each) for each in names} == names


def test_every_refusal_has_its_sentence():
    for reason in (*RULES_REFUSALS, *TableRefusal, *RequestRefusal, *NightRefusal):
        assert refusal(reason, voice("pl")) != refusal(reason, voice("en")), reason


async def test_the_table_speaks_the_starters_language_and_private_messages_the_readers(sim):
    ala, bartek = sim.members[:2]
    sim.locales = {ala.id: "pl", bartek.id: "ja"}
    await sim.hourglass()
    assert "Zapamiętaj" in sim.table.the("card").text
    assert sim.dms(ala)[0].alt.startswith("Twoja karta")
    assert sim.dms(bartek)[0].alt.startswith("Your card")
    assert (
        "Wait for the hourglass"
        in (await sim.send_click(bartek, sim.table.the("card"), "pstro:1:board")).text
    )
    await sim.wait(100)
    assert "Your board" in (await sim.press(bartek, "board")).text
    assert "Twoja plansza" in (await sim.press(ala, "board")).text


async def test_the_language_option_wins(sim):
    sim.locales = {sim.members[0].id: "pl"}
    await sim.lobby(language="en")
    assert "Memorise" in sim.table.the("join").text


async def test_descriptions_and_options_are_translated_and_commands_are_not(sim):
    (group,) = await define_commands(sim.bot.tree)
    nodes = [
        group,
        *group["options"],
        *(option for command in group["options"] for option in command["options"]),
    ]
    assert all(node["description_localizations"]["pl"] != node["description"] for node in nodes)
    assert not any(node.get("name_localizations") for node in (group, *group["options"]))
    options = nodes[1 + len(group["options"]) :]
    polish = {option["name"]: option["name_localizations"]["pl"] for option in options}
    assert (polish["hourglass"], polish["turn_timer"], polish["player"]) == (
        "klepsydra",
        "czas_tury",
        "gracz",
    )
    commands = {
        command["name"]: [option["name"] for option in command["options"]] for command in group["options"]
    }
    assert commands.pop("start") == [
        "variant",
        "hourglass",
        "turn_timer",
        "language",
        "coordinates",
        "computers",
        "level",
        "thread",
    ]
    assert set(commands) == {
        "table",
        "leave",
        "stop",
        "rules",
        "stats",
        "leaderboard",
        "settings",
        "forget",
        "daily",
        "learn",
        "night",
        "check",
    }


def test_each_of_discords_locales_gets_its_language_or_english():
    spoken = {locale.value: language_of(locale) for locale in discord.Locale}
    own = {"de": "de", "es-ES": "es", "es-419": "es", "fr": "fr", "pl": "pl", "pt-BR": "pt-BR", "uk": "uk"}
    assert spoken.items() >= own.items()
    have = {language[:2] for language in languages()}
    assert all(language[:2] == (tag[:2] if tag[:2] in have else "en") for tag, language in spoken.items())


async def test_the_commands_are_described_for_each_of_those_locales(sim, caplog):
    (group,) = await define_commands(sim.bot.tree)
    locales = {each.value for each in discord.Locale if language_of(each) != "en"}
    assert all(set(command["description_localizations"]) == locales for command in group["options"])
    assert not caplog.text  # no name or description had to stay English


def test_the_polish_option_names_are_stable():
    assert " ".join(option_names(voice("pl")).values()) == (
        "wariant klepsydra czas_tury język współrzędne komputery poziom wątek rundy start_za gracz przywróć"
        " kanał_rozdania lista"
    )


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", ["1250", "12,500", "7.5", "50%", "Jan 5, 2027", "January 2027", "1 minute", "21 days"]),
        ("de", ["1250", "12.500", "7,5", "50 %", "05.01.2027", "Januar 2027", "1 Minute", "21 Tage"]),
        ("pl", ["1250", "12 500", "7,5", "50%", "5 sty 2027", "styczeń 2027", "1 minuta", "21 dni"]),
        ("uk", ["1250", "12 500", "7,5", "50%", "5 січ. 2027 р.", "січень 2027 р.", "1 хвилина", "21 день"]),
    ],
)
def test_numbers_dates_and_durations_follow_the_locale(language, written):
    t, day = voice(language), date(2027, 1, 5)
    numbers = [t("{n}", n=n) for n in (1250, 12500, 7.5)]
    times = [t("{day}", day=day), t.month_and_year(day), t.duration(1, "minute"), t.duration(21, "day")]
    assert [" ".join(each.split()) for each in (*numbers, t.percent(0.5), *times)] == written


def test_the_demo_names_the_languages_when_it_is_asked_for_another(capsys):
    with pytest.raises(SystemExit):
        main(["demo", "--language", "tlh"])
    assert f"choose from {', '.join(languages())})" in capsys.readouterr().err


@pytest.mark.parametrize(("locale", "has_room"), [("fr", True), ("es-ES", False)])
async def test_the_dice_make_room_for_the_longest_clock_that_a_player_sees(sim, locale, has_room):
    sim.locales = {sim.members[1].id: locale}
    await sim.begin(roll="blue pstro")
    dice = sim.table.panel.text.splitlines()[0]
    assert "PSTRO!" in dice and ":R>" in dice and ("⏳" in dice) is has_room
