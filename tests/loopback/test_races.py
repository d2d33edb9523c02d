"""Things that happen at the same instant, or out of order."""

import asyncio

import pytest

from harness.loopback.world import NEEDED
from harness.rig import assert_tidy_result, until


async def log_of(rig):
    return [move for (move,) in await rig.database.read("SELECT move FROM moves ORDER BY number")]


async def test_a_whole_game_of_triple_clicks(rig):
    single = rig.send_click

    async def triple(*click):
        logged = len(await log_of(rig))
        first, *others = [await rig.discord.click(*click) for _ in range(3)]
        for other in others:
            assert await rig.outcome(other) or other.kind == 6, f"{click[2]} was shown twice"
        made = [move for move in (await log_of(rig))[logged:] if not move.startswith("roll")]
        assert len(made) <= 1, f"{click[2]} counted twice"
        return await rig.outcome(first)

    rig.send_click = triple
    await rig.begin(variant="easy")
    await rig.play()
    rig.send_click = single
    assert_tidy_result(rig)
    assert await rig.database.read("SELECT games FROM ratings") == [(1,), (1,)]


async def test_two_players_at_once(rig):
    await rig.begin(roll="blue grey")
    mine, theirs = (rig.table.flip(rig.slot_of(colour)) for colour in ("red", "green"))
    answers = await rig.at_once((rig.waiter, *theirs), (rig.mover, *mine))
    assert [bool(answer) for answer in answers] == [True, False]
    assert set(rig.table.pool) == {"❓", "❤️"}


async def test_five_people_for_three_seats(rig):
    await rig.lobby(1)
    lobby = rig.table.the("join")
    answers = await rig.at_once(*((member, lobby, lobby.button("join")) for member in rig.members[1:]))
    assert sum(answer is None for answer in answers) == 3
    assert lobby.text.count("<@") == 4


async def test_the_dm_board_and_the_panel_at_once(rig):
    await rig.begin(roll="blue grey")
    await rig.flip("blue")
    mover, panel, (dm,) = rig.mover, rig.table.panel, rig.dms(rig.mover)
    answers = await rig.at_once((mover, dm, dm.button("field", 0)), (mover, panel, panel.button("place", 1)))
    assert sum(answer is None for answer in answers) == 1
    assert dm.faces("field").count("🔵") == 1


@pytest.mark.parametrize("first", ["click", "timer"])
async def test_a_click_that_meets_the_timer(rig, first):
    await rig.begin(roll="blue grey")
    click = rig.mover, *rig.table.flip(rig.slot_of("blue"))
    await rig.wait(59.5)
    table = rig.bot.app.tables.get(1)
    gate = asyncio.Event()
    confirming = rig.discord.fail("edit", gate=gate)  # no turn is taken until Discord has accepted a write
    rig.time += 0.5
    rig.clock.ring_due()
    await until(lambda: confirming.hits)
    async with table._lock:  # so that both are under way, in a known order
        for arrival, who in enumerate([first, {"click": "timer", "timer": "click"}[first]], start=1):
            if who == "click":
                interaction = await rig.discord.click(*click)
            else:
                gate.set()
            await until(lambda arrival=arrival: len(table._lock._waiters or ()) == arrival)
    answer, verbs = await rig.outcome(interaction), [move.split()[0] for move in await log_of(rig)]
    assert ("flip" in verbs, "time_out" in verbs, answer is None) == (
        first == "click",
        first == "timer",
        first == "click",
    )


async def test_two_starts_at_once_where_no_thread_can_be_opened(rig):
    rig.room.permissions = NEEDED
    interactions = [await rig.discord.slash(member, rig.room, "start") for member in rig.members[:2]]
    answers = [await rig.outcome(interaction) for interaction in interactions]
    assert sorted(bool(answer and "already a game" in answer.text) for answer in answers) == [False, True]
    assert len(rig.table.messages) == 1


@pytest.mark.parametrize("slow", ["callback", "token_edit"])
async def test_an_older_picture_never_lands_on_a_newer_one(rig, slow):
    await rig.begin(roll="blue pstro" if slow == "callback" else "blue multi")
    if slow == "token_edit":
        await rig.flip("red")
    pictures, gate, pool = [], asyncio.Event(), rig.table.the("flip")
    rig.world.on_write = lambda message: (
        message is pool and pictures.append(26 - pool.faces("flip").count("❓"))
    )
    held = rig.discord.fail(slow, gate=gate, holding=":flip:")
    panel = rig.table.panel
    older = (
        (pool, pool.button("flip", rig.slot_of("green")))
        if slow == "callback"
        else (panel, panel.button("place"))
    )
    await rig.discord.click(rig.mover, *older)
    await until(lambda: held.hits and (slow == "callback" or not panel.buttons("place", enabled=True)))
    newer = await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("yellow")))
    await until(
        lambda: len(rig.state.game.misses + rig.state.game.matches) == (2 if slow == "callback" else 1)
    )
    gate.set()
    await rig.outcome(newer)
    assert pictures == sorted(pictures)
    assert "⭐" in rig.table.pool


async def test_a_click_is_acknowledged_in_time_while_its_message_is_stuck(rig, monkeypatch):
    monkeypatch.setattr("bot.delivery.writer.BUSY_SECONDS", 0)
    await rig.begin(roll="blue pstro")
    gate = asyncio.Event()
    held = rig.discord.fail("callback", gate=gate)
    await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("green")))
    await until(lambda: held.hits)
    second = await rig.discord.click(rig.mover, *rig.table.flip(rig.slot_of("yellow")))
    assert (await second.answered).kind == 6
    gate.set()
    await rig.settle()
    assert {"🍀", "⭐"} < set(rig.table.pool)


@pytest.mark.parametrize("what", ["flip", "start", "refusal"])
async def test_slow_work_is_deferred_before_the_deadline_and_then_shown(rig, what):
    if what != "start":
        await rig.begin(roll="blue grey")
    alarms = len(rig.clock._alarms)
    async with rig.database._lock if what != "refusal" else rig.bot.app.tables.get(1)._lock:
        if what == "start":
            interaction = await rig.discord.slash(rig.members[0], rig.room, "start")
        else:
            clicker = rig.mover if what == "flip" else rig.waiter
            interaction = await rig.discord.click(clicker, *rig.table.flip(rig.slot_of("blue")))
        await until(lambda: len(rig.clock._alarms) > alarms)
        rig.time += 2
        rig.clock.ring_due()
        assert (await interaction.answered).kind in (5, 6)
        rig.time += 5
    answer = await rig.outcome(interaction)
    if what == "flip":
        assert "🔵" in rig.table.pool
    else:
        assert ("Your game is open" if what == "start" else "not your turn") in answer.text
        assert len(rig.table.having("join" if what == "start" else "flip")) == 1


async def test_the_hourglass_ends_while_a_private_card_is_on_its_way(rig):
    await rig.hourglass()
    await rig.wait(99)
    gate = asyncio.Event()
    held = rig.discord.fail("callback", gate=gate)
    hourglass = rig.table.the("card")
    interaction = await rig.discord.click(rig.members[0], hourglass, hourglass.button("card"))
    await until(lambda: held.hits)
    rig.time += 1
    rig.clock.ring_due()
    await until(lambda: rig.table.having("board"))
    gate.set()
    await rig.outcome(interaction)
    assert not rig.cards_in_sight()


async def test_one_persons_flood_costs_no_writes_and_no_budget(rig):
    await rig.begin(roll="blue grey")
    pest, state, calls = rig.waiter, rig.state, len(rig.discord.calls)
    await rig.at_once(*[(pest, *rig.table.flip(0))] * 200)
    assert rig.state is state
    assert set(rig.calls(since=calls)) == {"callback"}
    answers = [await rig.slash(pest, "stats") for _ in range(40)]
    assert 15 < sum("a lot at once" in answer.text for answer in answers) < 25
    assert await rig.flip("blue") is None
    assert "a lot at once" not in (await rig.slash(rig.mover, "stats")).text
