"""The table at a phone's size, in real Chromium, at the foot of a channel that has history."""

import os
import re
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from bot.computer.memory import Level
from bot.delivery.payload import prepare
from bot.game.pieces import Token
from bot.locales import voice
from bot.screens.cue import Cue, Task
from bot.screens.panel import panel
from bot.screens.parts import Screen, text
from bot.screens.prompt import mover_line
from bot.table.events import Event, Happening
from bot.table.players import Computer, Person
from bot.table.visibility import table_view
from harness.browser import PHONE, find_chromium
from harness.playthrough import seeded_game, steps_of
from harness.reading import TURN_VERBS, LoadedDice, Player
from harness.studio import open_studio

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
            await studio.advance_to_next_timer()


@pytest.mark.parametrize(
    ("language", "friends", "art", "options"),
    [
        ("pl", 3, True, {"variant": "hard"}),
        ("en", 1, True, {"variant": "easy", "computers": 2}),
        ("pl", 0, True, {"variant": "easy", "computers": 2, "coordinates": True}),
        ("pl", 1, False, {"variant": "hard"}),
        ("en", 1, False, {"variant": "hard", "coordinates": True}),
    ],
)
async def test_the_pool_holds_still_through_mis_taps_and_no_button_takes_the_place_of_the_one_pressed(
    window, language, friends, art, options
):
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


@pytest.mark.parametrize("language", ["en", "pl"])
async def test_a_full_lobby_takes_half_a_screen_at_most(window, language):
    async with open_studio(language, window=window) as studio:
        await sit_down(studio, FRIENDS)
        await studio.sync()
        lobby = await studio.page.locator("#channel-message-list > [data-message-id]").last.bounding_box()
        assert 100 < lobby["height"] <= PHONE[1] / 2


@pytest.mark.parametrize("language", ["en", "pl"])
@pytest.mark.parametrize("memory", [0.0, 1.0])
async def test_the_lessons_pool_holds_still_whatever_the_pupil_does(window, language, memory):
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


def with_help(game):
    return replace(game, seats=tuple(replace(s, card=(Token.RED,) * len(s.board)) for s in game.seats))


def every_order(view, t):
    """For each person, helped or not, since a few games do not bring up every one."""
    cases = product((view.game, with_help(view.game)), (0, 1), (None, 0), Token, Task)
    return {
        mover_line(view, replace(game, active=seat, caller=caller, named=token), Cue(task), t)
        for game, seat, caller, token, task in cases
        if not (game.seats[seat].card and task is Task.PLACE_OR_EXCHANGE)  # the helped are told which
    }


NEWS = [what for what in Happening if what is not Happening.WANTS_TO_STOP]  # no view holds that one


def every_line(language, people, bot_id, now):
    """Of many games, and with each piece of news in each kind of turn."""
    lines, players = set(), (*map(Person, people), Computer(Level.EASY), Computer(Level.EASY))[-4:]
    for seed, coordinates in product(range(8), (False, True)):
        for draft in steps_of(seeded_game(str(seed), coordinates=coordinates), players=players):
            view = table_view(draft.state)
            if not view.game.turn:
                continue
            views = [view]
            if seed == 0 and draft.state.step_number < 6:
                told = [(Event(what, seat, Token.ORANGE),) for what in NEWS for seat in (0, 3)]
                told.append((Event(Happening.LEFT, 0), Event(Happening.NEW_HOST, 1)))
                for events, caller, waiting in product(told, (None, 0), (False, True)):
                    views.append(
                        replace(view, events=events, waiting=waiting, game=replace(view.game, caller=caller))
                    )
                views.append(replace(view, quiet_rounds_left=3))
            views.append(replace(view, game=with_help(view.game)))
            views.append(replace(view, voters=(0,)))
            if seed == 0 and draft.state.step_number < 6:
                lines |= every_order(view, voice(language))
            for each in views:
                parts = panel(each, bot_id, voice(language)).parts
                lines |= {*parts[0]["content"].splitlines(), parts[-1]["content"].splitlines()[-1]}
    clocks = [f"<t:{now + seconds:.0f}:R>" for seconds in (44, 104, 600)]
    lines = {re.sub(r"<t:\d+:R>", clock, line) for line in lines for clock in clocks}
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
        lines = every_line(language, people, studio.simulation.env.bot.user.id, studio.simulation.clock.now())
        control = "This one is too long for a phone, which shows that the measuring works."
        assert await too_long(studio, [*lines, control]) == [control]
