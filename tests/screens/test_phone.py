"""The table at a phone's size, in real Chromium, at the foot of a channel that has history."""

import os
from random import Random

import pytest

from harness.browser import PHONE, find_chromium
from harness.reading import TURN_VERBS, LoadedDice, Player
from harness.studio import open_studio
from tests.locales import in_each_language

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(
        not find_chromium() and not os.environ.get("CI"), reason="needs Chromium on PATH or in CHROMIUM"
    ),
]

FRIENDS = ("Bartek", "Celina", "Aleksandra")
DRIFT = 10  # px that a labelled button may give way to a face-up token, in plain emoji alone


async def sit_down(studio, friends, **options):
    """The visitor, who is helped, and the friends."""
    await studio.command("start", **options)
    for name in friends:
        await studio.press("join", by=studio.add_friend(name))
    await studio.press("helper")


async def begin(studio, friends, **options):
    await sit_down(studio, friends, **options)
    await studio.press("begin")
    for member in studio.members.values():
        await studio.ready(member)


async def mis_tap(studio, rng):
    """The visitor taps some live button of the table that is no move of theirs at this step."""
    table = studio.table
    if table.to_move == studio.visitor.id:
        verbs = ("look", "flip") if table.offering("place") or table.having("declare") else ("look",)
    else:
        verbs = ("look", "flip", *TURN_VERBS)
    tappable = [verb for verb in verbs if table.offering(verb)]
    if not tappable or table.having("back"):  # a tap by someone who is away brings them back
        return
    message = rng.choice(table.offering(verb := rng.choice(tappable)))
    custom_id = rng.choice(message.buttons(verb, enabled=True))["custom_id"]
    before = len(studio.simulation.messages())
    answer = await studio.click(studio.visitor.id, message, custom_id)
    assert answer.acknowledged, custom_id
    assert len(studio.simulation.messages()) == before, custom_id


async def steps(studio, seed):
    """Yields the layout at each step, after a mis-tap, with the button that led to the step.

    Someone goes away and comes back.
    """
    player, pressed, shapes, idle_turns = Player(seed, memory=0.8), None, set(), 2
    fumbles = Random(seed)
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
            await mis_tap(studio, fumbles)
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
            assert table.having("board"), "the game was closed"
            await studio.advance_to_next_timer()


# Friends, art and options. `test_fit` holds every line and row of each game in every language.
USUAL_GAME = (1, True, {"variant": "easy"})
GAMES = {
    "en": (1, True, {"variant": "easy", "computers": 2}),
    "de": (1, False, {"variant": "hard", "coordinates": True}),
    "fr": (1, False, {"variant": "hard"}),
    "pl": (3, True, {"variant": "hard"}),
    "uk": (0, True, {"variant": "easy", "computers": 2, "coordinates": True}),
}


@in_each_language
async def test_the_pool_holds_still_through_mis_taps_and_no_button_takes_the_place_of_the_one_pressed(
    window, language
):
    friends, art, options = GAMES.get(language, USUAL_GAME)
    async with open_studio(language, LoadedDice(5), window=window, art=art) as studio:
        await begin(studio, FRIENDS[:friends], **options)
        first = before = await studio.measure()
        columns = [middle(first.pool[column]) for column in range(5)]
        sideways = DRIFT if options.get("coordinates") and not art else 0
        async for layout, pressed in steps(studio, 1):
            shown = studio.table.panel
            moved = max(abs(rect.y - first.pool[slot].y) for slot, rect in layout.pool.items())
            # With coordinates a line can appear above the pool, and the page scrolls by whole pixels.
            assert moved < 1 if options.get("coordinates") else moved == 0, shown.text
            assert all(map(layout.timeline.holds, layout.buttons.values())), shown.text
            assert layout.table.bottom <= layout.timeline.bottom
            for slot, rect in layout.pool.items():
                assert abs(middle(rect) - columns[slot % 5]) <= sideways
            if pressed in before.buttons:
                finger = before.buttons[pressed]
                under = [
                    b["custom_id"]
                    for b in shown.buttons(enabled=True)
                    if overlap(layout.buttons[b["custom_id"]], finger)
                ]
                harmless = {pressed.split(":")[2], "look"}
                assert {each.split(":")[2] for each in under} <= harmless, (pressed, under)
            before = layout


@in_each_language
async def test_a_full_lobby_takes_half_a_screen_at_most(window, language):
    async with open_studio(language, window=window) as studio:
        await sit_down(studio, FRIENDS)
        await studio.sync()
        lobby = await studio.page.locator("#channel-message-list > [data-message-id]").last.bounding_box()
        assert 100 < lobby["height"] <= PHONE[1] / 2


@in_each_language
async def test_the_lessons_pool_holds_still_whatever_the_pupil_does(window, language):
    memory = 0.0 if language in ("en", "pl", "es") else 1.0
    async with open_studio(language, LoadedDice(5), window=window) as studio:
        await studio.command("learn")
        await studio.go(studio.dm)
        await studio.press("ready")
        pupil, first = Player(int(memory), memory), await studio.measure()
        while not (table := studio.table).having("rematch"):
            layout = await studio.measure()
            assert layout.pool[0] == first.pool[0], table.the("flip").text
            assert all(map(layout.timeline.holds, layout.buttons.values()))
            click = pupil.next_click(table)
            await (studio.click(*click) if click else studio.advance_to_next_timer())


def middle(rect):
    return rect.x + rect.width / 2


def overlap(one, other):
    return one.x < other.right and other.x < one.right and one.y < other.bottom and other.y < one.bottom
