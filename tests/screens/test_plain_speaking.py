"""What the table says is true and whole, at the moments when it could mislead."""

import re
from dataclasses import replace

import pytest

from bot.game.pieces import Token
from bot.locales import voice
from bot.locales.languages import ENGLISH
from bot.screens.parts import Style
from bot.screens.result import result
from bot.table.phases import Phase
from bot.table.players import Person
from bot.table.state import TableState
from bot.table.visibility import table_view
from harness.loopback_scene import until
from harness.playthrough import ON_A_SERVER
from harness.position import position
from harness.reading import EMOJI, sign_of


def clock_of(scene):
    return int(re.search(r"⏳ <t:(\d+):R>", scene.table.panel.text)[1]) - scene.time


async def pass_until(scene, condition):
    for _ in range(100):
        if condition():
            return
        await scene.wait(6)
    raise AssertionError("it never happens")


async def keep_a_multi(scene):
    """Until it is the keeper's turn again. Returns the keeper."""
    await scene.begin(roll="blue grey")
    mover = scene.mover
    await scene.flip("multi")
    await scene.press(mover, "keep")
    await scene.flip("red")
    await scene.reveal()
    return mover


async def test_the_board_wears_the_animal_of_the_mover(scene):
    await scene.begin(4, roll="blue grey")
    animals = []
    for _ in range(4):
        animal = sign_of(re.match(r"<:(\w+):", scene.table.panel.raw_text.splitlines()[1])[1])
        assert {sign_of(field["emoji"]["name"]) for field in scene.table.panel.fields} == {f"empty_{animal}"}
        assert not any(field.get("disabled") for field in scene.table.panel.fields)
        animals.append(animal)
        await scene.flip("red")
        await scene.reveal()
    assert sorted(animals) == ["fox", "frog", "panda", "pig"]


@pytest.mark.parametrize(("used", "down_for"), [(0, 0), (40, 5), (10, 300), (45, 300)])
async def test_the_clock_runs_out_when_the_turn_does(scene, used, down_for):
    await scene.begin()
    mover = scene.mover
    await scene.wait(used)
    assert abs(clock_of(scene) - (60 - used)) <= 1
    await scene.restart(down_for)
    while scene.mover is mover:
        left = clock_of(scene)
        assert left >= -1
        await scene.wait(1)
    assert left <= 2


async def test_the_dm_says_that_you_are_away_and_a_computer_never_is(scene):
    ala = scene.members[0]
    await scene.begin(1, computers=1, roll="blue grey")
    await pass_until(scene, lambda: not scene.state.present)
    await scene.wait(60)
    assert "Robo is waiting" in scene.table.order
    assert "You are away" in scene.dms(ala)[0].text
    assert await scene.press(ala, "back", on=scene.dms(ala)[0]) is None
    assert "away" not in scene.dms(ala)[0].text


async def test_a_computers_exchange_is_told_with_its_colour(sim):
    told = set()

    def check(table):
        game = sim.state.game if table.having("board") else None
        if game and game.named and table.computers_turn and "exchange for" in table.order:
            assert table.order.endswith(EMOJI[game.named])
            told.add(table.order.split()[-5])
        return len(told) == 2 or not game

    await sim.begin(1, computers=3, level="easy")
    await sim.play(until=check)
    assert told == {"won", "lost"}


async def test_a_won_exchange_is_told_though_a_second_match_waits(scene):
    await scene.begin(roll="blue pstro")
    mover = scene.mover
    for _ in range(2):
        await scene.flip("blue")
    await scene.press(mover, "exchange")
    await scene.press(mover, "declare", "red")
    await scene.flip("red")
    assert scene.table.order.endswith("got it! **Place** ❤️")


async def test_a_helped_player_is_shown_each_colour_and_led_to_it(scene):
    ala = scene.members[0]
    await scene.lobby(variant="easy")
    await scene.press(ala, "helper")
    await scene.press(ala, "begin")
    assert not re.search("secret|vanishes", scene.dms(ala)[0].text)
    scene.dice.roll = "blue multi"
    await scene.get_ready(2)
    card = scene.state.game.seats[0].card
    wants = [f"{EMOJI[colour]}?" for colour in card]
    if scene.mover is not ala:
        assert "".join(wants[:2]) in scene.table.panel.text and "🧸" in scene.table.panel.text
        await scene.flip("red")
        await scene.press(scene.mover, "place")
    assert scene.table.panel.board == wants and "🧸" in scene.table.order
    unwanted = next(token for token in EMOJI if token not in (*card, Token.MULTI))
    await scene.flip(unwanted)
    assert [each.split(":")[2] for each in scene.table.panel.lit] == ["exchange"]
    assert scene.table.news.endswith(f"is {unwanted}, but no field needs it")
    await scene.press(ala, "exchange")
    assert {each.split(":")[-1] for each in scene.table.panel.lit} == set(card)
    await scene.press(ala, "declare", card[2])
    await scene.flip(card[2])
    assert {int(each[-1]) for each in scene.table.panel.lit} == {n for n in range(4) if card[n] is card[2]}


async def test_a_multi_aimed_before_the_flip_can_be_cancelled(scene):
    mover = await keep_a_multi(scene)
    before = scene.table.order
    await scene.press(mover, "multi")
    assert scene.table.order.endswith("🌈")
    await scene.press(mover, "cancel")
    assert scene.table.order == before


@pytest.mark.parametrize("luck", ["grey", "pstro", "multi"])
async def test_a_turn_opens_by_saying_whose_it_is(scene, luck):
    await scene.begin(roll=f"blue {luck}")
    assert f"<@{scene.mover.id}>'s turn" in scene.table.order


async def test_the_last_round_is_announced_and_stays_through_an_exchange(scene):
    await scene.begin(variant="easy", roll="blue multi")
    for colour in ("red", "orange", "yellow", "green", "purple", "red", "orange"):
        await scene.flip(colour)
        await scene.press(scene.mover, "place")
    mover = scene.mover
    assert "flip any" in scene.table.order and "Last round" in scene.table.news
    assert "Your board is full" in scene.dms(scene.waiter)[0].text
    for step in (
        lambda: scene.flip("blue"),
        lambda: scene.press(mover, "exchange"),
        lambda: scene.press(mover, "declare", "green"),
        lambda: scene.flip("green"),
    ):
        await step()
        assert "Last round!" in scene.table.news


async def test_h12_gives_three_rounds_warning(scene):
    await scene.begin(roll="blue grey")
    warnings = []
    while not scene.table.having("rematch"):
        warnings += re.findall(r"ends in (\d) round", scene.table.news)
        await scene.flip("red")
        await scene.reveal()
    assert "".join(warnings) == "332211"


async def test_one_person_is_not_asked_about_everyone(scene):
    await scene.begin(1, computers=1)
    assert "everyone" not in (await scene.slash(scene.members[0], "stop")).text.lower()
    scene.room = scene.world.new_room()
    await scene.begin(2)
    assert "for everyone" in (await scene.slash(scene.members[0], "stop")).text


async def test_a_forgotten_player_is_never_told_that_the_game_is_over(scene):
    await scene.begin(3)
    celina, said = scene.members[2], []
    board = scene.dms(celina)[0]
    scene.world.on_write = lambda message: said.append(message.text)
    await scene.press(celina, "forget", on=await scene.slash(celina, "forget"))
    await scene.wait(5)
    assert said and not any("is over" in text for text in said)
    assert board not in scene.dms(celina) and scene.table.having("board")


async def test_show_my_card_as_the_game_begins_leaves_nothing_thinking(scene):
    ala, bartek = scene.members[:2]
    await scene.hourglass()
    await scene.ready(ala)
    ready, show = (
        (bartek, scene.dms(bartek)[-1], "pstro:1:ready"),
        (ala, scene.table.the("card"), "pstro:1:card"),
    )
    await scene.at_once(ready, show)
    await scene.wait(5)
    assert scene.table.having("board") and not [m for m in scene.room.messages.values() if m.private]


async def test_show_my_card_that_a_slow_disk_holds_past_the_hourglass_leaves_nothing_thinking(scene):
    await scene.hourglass(hourglass=5)
    await scene.wait(4)
    async with scene.database._lock:
        click = await scene.discord.click(scene.members[0], scene.table.the("card"), "pstro:1:card")
        await until(lambda: scene.bot.app.tasks.running)
        scene.time += 2
        scene.clock.ring_due()
        await until(lambda: click.kind)
    await scene.settle()
    assert click.kind == 5 and not [m for m in scene.room.messages.values() if m.private]


async def test_a_double_tap_on_begin_adds_no_message(scene):
    await scene.lobby()
    click = scene.members[0], scene.table.the("begin"), "pstro:1:begin"
    assert await scene.at_once(click, click) == [None, None]


async def test_what_is_no_mis_tap_is_answered(scene):
    ala, bartek = scene.members[:2]
    await scene.lobby(3)
    question = await scene.more(ala, "kick")
    await scene.press(scene.members[2], "leave")
    assert "free already" in (await scene.press(ala, "kick", scene.members[2].id, on=question)).text
    await scene.press(ala, "begin")
    await scene.get_ready(2)
    question = await scene.slash(bartek, "forget")
    for _ in range(30):
        await scene.slash(bartek, "rules")
    assert "a lot at once" in (await scene.press(bartek, "forget", on=question)).text


def test_the_tie_break_names_who_was_level():
    game = position(boards=("....",) * 3)
    cards = [seat.card for seat in game.seats]
    boards = cards[0], (*cards[1][:2], None, None), (Token.MULTI, cards[2][1], None, None)
    game = replace(game, seats=tuple(replace(s, board=b) for s, b in zip(game.seats, boards, strict=True)))
    state = TableState(1, ON_A_SERVER, (Person(1), Person(2), Person(3)), 0, Phase.FINISHED, game)
    said = str(result(table_view(state), game, voice(ENGLISH)).parts).replace("\\u200e", "")
    assert "<@2>, <@3> are level on points" in said


async def test_a_match_is_lit_otherwise_than_a_miss(scene):
    await scene.begin(roll="blue pstro")
    slots = scene.slot_of("blue"), scene.slot_of("red")
    await scene.flip("blue")
    await scene.flip("red")
    assert [scene.table.the("flip").buttons()[slot]["style"] for slot in slots] == [Style.GO, Style.MAIN]


async def test_mashing_the_multi_adds_no_message_and_cancel_always_works(scene):
    mover = await keep_a_multi(scene)
    aimed = 0
    for _ in range(40):
        assert await scene.send_click(mover, scene.table.panel, "pstro:1:multi") is None
        aimed += bool(scene.table.having("cancel"))
        assert await scene.send_click(mover, scene.table.panel, "pstro:1:cancel") is None
        assert not scene.table.having("cancel")
    assert 0 < aimed < 40
    for _ in range(5):  # tapping on must not put off the moment when it works again
        await scene.wait(1)
        await scene.send_click(mover, scene.table.panel, "pstro:1:multi")
    assert scene.table.having("cancel")


async def test_a_rematch_says_so_and_invites_the_others(scene):
    await scene.lobby(variant="easy")
    assert "Rematch" not in scene.table.the("join").text
    await scene.press(scene.members[0], "begin")
    await scene.get_ready(2)
    await scene.play()
    await scene.press(scene.members[0], "rematch")
    assert "**Rematch!** Who will play again?" in scene.table.the("join").text


@pytest.mark.parametrize("luck", ["grey", "pstro", "multi"])
async def test_a_last_turn_opens_by_saying_so(scene, luck):
    await scene.begin(variant="easy", roll="blue multi")
    for colour in ("red", "orange", "yellow", "green", "purple", "red"):
        await scene.flip(colour)
        await scene.press(scene.mover, "place")
    await scene.flip("orange")
    scene.dice.roll = f"blue {luck}"
    await scene.press(scene.mover, "place")
    assert "last go" in scene.table.order
