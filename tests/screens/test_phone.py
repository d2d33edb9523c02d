"""The table at a phone's size, in real Chromium, at the foot of a channel that has history."""

import os
import re
from dataclasses import replace
from itertools import product

import pytest

from bot.computer.memory import Level
from bot.delivery.payload import prepare
from bot.game.pieces import Token
from bot.locales import voice
from bot.screens.panel import panel
from bot.screens.parts import Screen, text
from bot.table.events import Event, Happening
from bot.table.players import Computer, Person
from bot.table.visibility import table_view
from harness.browser import find_chromium
from harness.playthrough import seeded_game, steps_of
from harness.reading import LoadedDice, Player
from harness.studio import open_studio

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(
        not find_chromium() and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM"
    ),
]

FRIENDS = ("Bartek", "Celina", "Aleksandra")
DRIFT = 10  # px that a labelled button may give way to a face-up token


async def begin(studio, friends, **options):
    await studio.command("start", **options)
    for name in friends:
        await studio.press("join", by=studio.add_friend(name))
    await studio.press("helper")
    await studio.press("begin")
    for member in studio.members.values():
        await studio.press("ready", by=member)


async def steps(studio, seed):
    """Yields the layout at each step, with the button that led to it. Someone goes away and comes back."""
    player, pressed, shapes, idle_turns = Player(seed, memory=0.8), None, set(), 2
    while not (table := studio.table).having("rematch"):
        # Steps that differ only in digits and pool places are as tall as each other.
        shape = str(
            [
                table.panel.text.translate(dict.fromkeys(range(48, 58))),
                [b.get("label") for b in table.panel.buttons()],
            ]
        )
        if shape not in shapes or pressed:
            shapes.add(shape)
            yield await studio.measure(), pressed
        click, pressed = player.next_click(table), None
        if table.having("back") and not table.offering("place"):
            await studio.press("back")
        elif click and click[0] == studio.visitor.id and idle_turns:
            idle_turns -= 1
            await studio.advance(60.5)
        elif click and table.offering("multi") and player.rng.random() < 0.3:
            await studio.press("multi", by=studio.members[click[0]])
        elif click:
            await studio.click(*click)
            pressed = (
                click[2]
                if click[1].id == table.panel.id
                and studio.table.having("board")
                and studio.table.to_move == click[0]
                else None
            )
        else:
            await studio.advance_to_next_timer()


@pytest.mark.parametrize(
    ("language", "friends", "options"),
    [
        ("pl", 3, {"variant": "hard"}),
        ("en", 1, {"variant": "easy", "computers": 2}),
        ("pl", 0, {"variant": "easy", "computers": 2, "coordinates": True}),
        ("en", 1, {"variant": "hard", "coordinates": True}),
    ],
)
async def test_the_pool_holds_still_and_no_button_takes_the_place_of_the_one_pressed(
    window, language, friends, options
):
    async with open_studio(language, LoadedDice(5), window=window) as studio:
        await begin(studio, FRIENDS[:friends], **options)
        first = before = await studio.measure()
        columns = [middle(first.pool[column]) for column in range(5)]
        async for layout, pressed in steps(studio, 1):
            shown = studio.table.panel
            moved = max(abs(rect.y - first.pool[slot].y) for slot, rect in layout.pool.items())
            # With coordinates a line can appear above the pool, and the page scrolls by whole pixels.
            assert moved < 1 if options.get("coordinates") else moved == 0, shown.text
            assert all(map(layout.timeline.holds, layout.buttons.values()))
            assert layout.table.bottom <= layout.timeline.bottom
            for slot, rect in layout.pool.items():
                assert abs(middle(rect) - columns[slot % 5]) <= DRIFT * options.get("coordinates", 0)
            if pressed in before.buttons:
                finger = before.buttons[pressed]
                under = [
                    b["custom_id"]
                    for b in shown.buttons(enabled=True)
                    if overlap(layout.buttons[b["custom_id"]], finger)
                ]
                assert {each.split(":")[2] for each in under} <= {pressed.split(":")[2]}, (pressed, under)
            before = layout


def middle(rect):
    return rect.x + rect.width / 2


def overlap(one, other):
    return one.x < other.right and other.x < one.right and one.y < other.bottom and other.y < one.bottom


def every_line(language, people, bot_id):
    """Of many games, and with each piece of news in each kind of turn."""
    lines, players = set(), (*map(Person, people), Computer(Level.EASY), Computer(Level.EASY))[-4:]
    for seed, coordinates in product(range(8), (False, True)):
        for draft in steps_of(seeded_game(str(seed), coordinates=coordinates), players=players):
            view = table_view(draft.state)
            if not view.game.turn:
                continue
            views = [view]
            if seed == 0 and draft.state.step_number < 6:
                told = [(Event(what, seat, Token.ORANGE),) for what in Happening for seat in (0, 3)]
                told.append((Event(Happening.LEFT, 0), Event(Happening.NEW_HOST, 1)))
                for events, caller, waiting in product(told, (None, 0), (False, True)):
                    views.append(
                        replace(view, events=events, waiting=waiting, game=replace(view.game, caller=caller))
                    )
            for each in views:
                parts = panel(each, bot_id, voice(language)).parts
                lines |= {*parts[0]["content"].splitlines(), parts[-1]["content"].splitlines()[0]}
    return sorted({re.sub(r"\b[A-K][1-5]\b", "H4", line) for line in lines})  # the widest name


async def too_long(studio, lines):
    for start in range(0, len(lines), 40):
        payload = await prepare(Screen([text(line) for line in lines[start : start + 40]]))
        async with studio.simulation.turn:
            await studio.simulation.env.bot.app.delivery.api.post(studio.place.id, payload, lambda: None)
    await studio.sync()
    heights = await studio.page.locator(".message-components > *").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().height)"
    )
    return [line for line, height in zip(lines, heights, strict=True) if height > 30]


@pytest.mark.parametrize("language", ["en", "pl"])
async def test_every_line_of_the_panel_fits_with_names_of_ten_letters(window, language):
    async with open_studio(language, chat=False, window=window) as studio:
        people = [studio.add_friend(name).id for name in ("Aleksandra", "Bartłomiej")]
        lines = every_line(language, people, studio.simulation.env.bot.user.id)
        control = "This one is too long for a phone, which shows that the measuring works."
        assert await too_long(studio, [*lines, control]) == [control]
