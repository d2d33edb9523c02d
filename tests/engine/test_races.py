"""Things that happen at the same instant, or out of order."""

import asyncio

import pytest

from harness.loopback.world import NEEDED
from harness.loopback_scene import assert_tidy_result, until


async def log_of(scene):
    return [move for (move,) in await scene.database.read("SELECT move FROM moves ORDER BY number")]


async def test_a_whole_game_of_triple_clicks(scene):
    single = scene.send_click

    async def triple(*click):
        logged = len(await log_of(scene))
        first, *others = [await scene.discord.click(*click) for _ in range(3)]
        for other in others:
            assert await scene.outcome(other) or other.kind == 6, f"{click[2]} was shown twice"
        made = [move for move in (await log_of(scene))[logged:] if not move.startswith("roll")]
        assert len(made) <= 1, f"{click[2]} counted twice"
        return await scene.outcome(first)

    scene.send_click = triple
    await scene.begin(variant="easy")
    await scene.play()
    scene.send_click = single
    assert_tidy_result(scene)
    assert await scene.database.read("SELECT games FROM ratings") == [(1,), (1,)]


async def test_two_players_at_once(scene):
    await scene.begin(roll="blue grey")
    mine, theirs = (scene.table.flip(scene.slot_of(colour)) for colour in ("red", "green"))
    answers = await scene.at_once((scene.waiter, *theirs), (scene.mover, *mine))
    assert answers == [None, None]
    assert set(scene.table.pool) == {"❓", "❤️"}


async def test_five_people_for_three_seats(scene):
    await scene.lobby(1)
    lobby = scene.table.the("join")
    answers = await scene.at_once(*((member, lobby, lobby.button("join")) for member in scene.members[1:]))
    assert sum(answer is None for answer in answers) == 3
    assert lobby.text.count("<@") == 4


async def test_the_dm_board_and_the_panel_at_once(scene):
    await scene.begin(roll="blue grey")
    await scene.flip("blue")
    mover, panel, (dm,) = scene.mover, scene.table.panel, scene.dms(scene.mover)
    answers = await scene.at_once(
        (mover, dm, dm.button("field", 0)), (mover, panel, panel.button("place", 1))
    )
    assert answers == [None, None]
    assert dm.faces("field").count("🔵") == 1


@pytest.mark.parametrize("first", ["click", "timer"])
async def test_a_click_that_meets_the_timer(scene, first):
    await scene.begin(roll="blue grey")
    click = scene.mover, *scene.table.flip(scene.slot_of("blue"))
    await scene.wait(59.5)
    table = scene.bot.app.tables.get(1)
    gate = asyncio.Event()
    confirming = scene.discord.fail("edit", gate=gate)  # no turn is taken until Discord has accepted a write
    scene.time += 0.5
    scene.clock.ring_due()
    await until(lambda: confirming.hits)
    async with table._lock:  # so that both are under way, in a known order
        for arrival, who in enumerate([first, {"click": "timer", "timer": "click"}[first]], start=1):
            if who == "click":
                interaction = await scene.discord.click(*click)
            else:
                gate.set()
            await until(lambda arrival=arrival: len(table._lock._waiters or ()) == arrival)
    answer, verbs = await scene.outcome(interaction), [move.split()[0] for move in await log_of(scene)]
    assert ("flip" in verbs, "time_out" in verbs, answer) == (first == "click", first == "timer", None)


async def test_two_starts_at_once_where_no_thread_can_be_opened(scene):
    scene.room.permissions = NEEDED
    interactions = [await scene.discord.slash(member, scene.room, "start") for member in scene.members[:2]]
    answers = [await scene.outcome(interaction) for interaction in interactions]
    assert sorted(bool(answer and "already a game" in answer.text) for answer in answers) == [False, True]
    assert len(scene.table.messages) == 1


@pytest.mark.parametrize("slow", ["callback", "token_edit"])
async def test_an_older_picture_never_lands_on_a_newer_one(scene, slow):
    await scene.begin(roll="blue pstro" if slow == "callback" else "blue multi")
    if slow == "token_edit":
        await scene.flip("red")
    pictures, gate, pool = [], asyncio.Event(), scene.table.the("flip")
    scene.world.on_write = lambda message: (
        message is pool and pictures.append(26 - pool.faces("flip").count("❓"))
    )
    held = scene.discord.fail(slow, gate=gate, holding=":flip:")
    panel = scene.table.panel
    older = (
        (pool, pool.button("flip", scene.slot_of("green")))
        if slow == "callback"
        else (panel, panel.button("place"))
    )
    await scene.discord.click(scene.mover, *older)
    await until(lambda: held.hits and (slow == "callback" or not panel.buttons("place", enabled=True)))
    newer = await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("yellow")))
    await until(
        lambda: len(scene.state.game.misses + scene.state.game.matches) == (2 if slow == "callback" else 1)
    )
    gate.set()
    await scene.outcome(newer)
    assert pictures == sorted(pictures)
    assert "⭐" in scene.table.pool


async def test_a_click_is_acknowledged_in_time_while_its_message_is_stuck(scene, monkeypatch):
    monkeypatch.setattr("bot.delivery.writer.BUSY_SECONDS", 0)
    await scene.begin(roll="blue pstro")
    gate = asyncio.Event()
    held = scene.discord.fail("callback", gate=gate)
    await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("green")))
    await until(lambda: held.hits)
    second = await scene.discord.click(scene.mover, *scene.table.flip(scene.slot_of("yellow")))
    assert (await second.answered).kind == 6
    gate.set()
    await scene.settle()
    assert {"🍀", "⭐"} < set(scene.table.pool)


@pytest.mark.parametrize("what", ["flip", "start", "refusal"])
async def test_slow_work_is_deferred_before_the_deadline_and_then_shown(scene, what):
    if what != "start":
        await scene.begin(roll="blue grey")
    alarms = len(scene.clock._alarms)
    async with scene.database._lock if what != "refusal" else scene.bot.app.tables.get(1)._lock:
        if what == "start":
            interaction = await scene.discord.slash(scene.members[0], scene.room, "start")
        else:
            clicker = scene.mover if what == "flip" else scene.members[4]
            interaction = await scene.discord.click(clicker, *scene.table.flip(scene.slot_of("blue")))
        await until(lambda: len(scene.clock._alarms) > alarms)
        scene.time += 2
        scene.clock.ring_due()
        assert (await interaction.answered).kind in (5, 6)
        scene.time += 5
    answer = await scene.outcome(interaction)
    if what == "flip":
        assert "🔵" in scene.table.pool
    else:
        assert ("Your game is open" if what == "start" else "not playing") in answer.text
        assert len(scene.table.having("join" if what == "start" else "flip")) == 1


async def test_the_hourglass_ends_while_a_private_card_is_on_its_way(scene):
    await scene.hourglass()
    await scene.wait(99)
    gate = asyncio.Event()
    held = scene.discord.fail("callback", gate=gate)
    hourglass = scene.table.the("card")
    interaction = await scene.discord.click(scene.members[0], hourglass, hourglass.button("card"))
    await until(lambda: held.hits)
    scene.time += 1
    scene.clock.ring_due()
    await until(lambda: scene.table.having("board"))
    gate.set()
    await scene.outcome(interaction)
    assert not scene.cards_in_sight()


async def test_one_persons_flood_costs_no_writes_and_no_budget(scene):
    await scene.begin(roll="blue grey")
    pest, state, calls = scene.waiter, scene.state, len(scene.discord.calls)
    await scene.at_once(*[(pest, *scene.table.flip(0))] * 200)
    assert scene.state is state
    assert set(scene.calls(since=calls)) == {"callback"}
    answers = [await scene.slash(pest, "stats") for _ in range(40)]
    assert 15 < sum("a lot at once" in answer.text for answer in answers) < 25
    assert await scene.flip("blue") is None
    assert "a lot at once" not in (await scene.slash(scene.mover, "stats")).text
