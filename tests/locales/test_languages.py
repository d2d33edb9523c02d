import re
from string import Formatter

import pytest

from bot.locales import voice
from bot.night.refusals import NightRefusal
from bot.registration import define_commands
from bot.screens.answers import RULES_REFUSALS, RequestRefusal, refusal
from bot.table.options import Language
from bot.table.refusals import TableRefusal
from scripts.catalogue import read_catalogue, texts_in_code


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name} | set(re.findall("`.*?`", text))


@pytest.mark.parametrize("language", set(Language) - {Language.EN})
def test_the_catalogue_has_every_text_and_no_other(language):
    _, catalogue = read_catalogue(language)
    assert {message.id for message in catalogue} == {message.id for message in texts_in_code()}
    for message in list(catalogue)[1:]:
        english, forms = (
            (message.id[0], message.string) if message.pluralizable else (message.id, [message.string])
        )
        assert all(form and placeholders(form) == placeholders(english) for form in forms), english


def test_polish_plurals():
    said = [voice("pl").plural("{n} point", "{n} points", n) for n in (0, 1, 2, 5, 12, 22)]
    assert said == ["0 punktów", "1 punkt", "2 punkty", "5 punktów", "12 punktów", "22 punkty"]


def test_every_refusal_has_its_sentence():
    for reason in (*RULES_REFUSALS, *TableRefusal, *RequestRefusal, *NightRefusal):
        assert refusal(reason, voice("pl")) != refusal(reason, voice("en")), reason


async def test_the_table_speaks_the_starters_language_and_private_messages_the_readers(sim):
    ala, bartek = sim.members[:2]
    sim.locales = {ala.id: "pl", bartek.id: "de"}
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


def test_polish_keeps_to_one_word_for_each_thing_and_to_its_own_option_names():
    polish = " ".join(str(message.string) for message in read_catalogue("pl")[1] if message.id)
    assert not re.search(r"(?i)poleceni|dotkn|dotyk|computers:|szar\w+ (kost|ścian)", polish)
