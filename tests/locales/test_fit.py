"""Every language at a phone's size, in real Chromium: no line of the table wraps, and no row of buttons."""

import os
import re
from copy import copy
from itertools import count

import pytest

from bot.delivery.payload import prepare
from bot.locales import voice
from bot.locales.languages import ENGLISH
from bot.screens.parts import Screen, button, in_rows, row, text
from bot.screens.signs import PLAIN
from harness import specimens
from harness.browser import find_chromium
from harness.studio import open_studio
from tests.locales import button_labels, in_each_language, noted_as

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(
        not find_chromium() and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM"
    ),
]

LONG_LINE = "This one is too long for a phone, which shows that the measuring works."
WRAPPED_ROW = row(button("", "These two buttons are"), button("", "too wide for one row"))
LONG_LABEL = row(button("", "This label is too long for any button on the screen of a phone"))
LINE, ROW = 30, 34  # px, which one that has wrapped exceeds


def with_real_names_and_clocks(lines, studio):
    friends = [studio.add_friend(name).id for name in ("Aleksandra", "Bartłomiej")]
    ids = dict(
        zip((*specimens.PEOPLE, specimens.BOT), (*friends, studio.simulation.env.bot.user.id), strict=True)
    )
    named = {re.sub(r"<@(\d)>", lambda found: f"<@{ids[int(found[1])]}>", line) for line in lines}
    now = studio.simulation.clock.now()
    return sorted(
        {line.replace("<t:0:", f"<t:{now + left:.0f}:") for line in named for left in (44, 104, 600)}
    )


async def too_big(studio, parts):
    """Post the parts, and give the words of those that wrap."""
    numbers = map(str, count())
    parts = [
        row(
            *(
                each | {"custom_id": next(numbers)} if "custom_id" in each else each
                for each in part["components"]
            )
        )
        if "components" in part
        else part
        for part in parts
    ]
    texts, rows = ([part for part in parts if part["type"] == kind] for kind in (10, 1))
    api = studio.simulation.env.bot.app.delivery.api
    for message in (*in_rows(texts, 40), *in_rows(rows, 6)):
        async with studio.simulation.turn:
            await api.post(studio.place.id, await prepare(Screen(message)), lambda: None)
    await studio.sync()
    found = await studio.page.locator(".message-components > *").evaluate_all(
        "all => all.map(each => [each.innerText, each.getBoundingClientRect().height])"
    )
    limits = [LINE] * len(texts) + [ROW] * len(rows)
    return [
        " | ".join(words.split("\n"))
        for (words, height), most in zip(found[-len(limits) :], limits, strict=True)
        if height > most
    ]


async def test_the_specimens_hold_every_button_and_every_line_that_must_be_short(monkeypatch):
    t, said = copy(voice(ENGLISH)), set()
    labels = {each.get("label") for found in specimens.button_rows(t) for each in found["components"]}
    assert {t(label, number=1) for label in button_labels()} - labels == set()
    monkeypatch.setattr(t, "_fill", lambda text, values: said.add(text) or text)
    specimens.panel_lines(t), specimens.lesson_lines(t)
    tight = set(noted_as("must fit|which fits"))
    assert tight - said == set() and len(tight) > 80


@in_each_language
async def test_no_line_wraps_with_names_of_ten_letters_and_no_button_wraps_or_is_cut_short(window, language):
    t = voice(language)
    async with open_studio(language, chat=False, window=window) as studio:
        lines = with_real_names_and_clocks(specimens.panel_lines(t) | specimens.lesson_lines(t), studio)
        rows = specimens.button_rows(t)
        wrapped = await too_big(studio, [*map(text, lines), text(LONG_LINE), *rows, WRAPPED_ROW])
        assert wrapped == [LONG_LINE, "These two buttons are | too wide for one row"], "\n".join(wrapped)

        art = studio.simulation.env.bot.app.delivery.api.art
        differ_when_plain = [each for each in rows if art.painter.draw([each]) != PLAIN.draw([each])]
        art.go_plain()
        *wrapped, control = await too_big(studio, [*differ_when_plain, LONG_LABEL])
        assert differ_when_plain and not wrapped, "\n".join(wrapped)
        assert control.startswith("This label")
