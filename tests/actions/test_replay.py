"""Stepping through a finished game."""

import re

import pytest

from bot.game.pieces import Token
from bot.game.state import Face, Step
from harness.reading import EMOJI
from harness.solo import Solo
from tests.storage.test_upgrade import THEN, enter, upgraded

__all__ = ["upgraded"]


def ways(message):
    return {button["custom_id"].rpartition(":")[2] for button in message.buttons("replay", enabled=True)}


async def go(scene, member, message, way):
    assert await scene.press(member, "replay", way, on=message) is None
    assert message.files == ["replay.png"]
    return message.text


async def walk(scene, member, message, way="next"):
    """Press one button for as long as it is live, and give the text of each step, the present one first."""
    told = [message.text]
    while way in ways(message):
        told.append(await go(scene, member, message, way))
    return told


async def stories(scene):
    """Give the lines of each step below its title, with people's names for their mentions."""
    ala = scene.members[0]
    told = "\f".join(await walk(scene, ala, await scene.press(ala, "replay")))
    for member in scene.members:
        told = told.replace(f"<@{member.id}>", member.name)
    return [text.splitlines()[1:] for text in told.split("\f")]


async def finished(scene):
    game_id = int(scene.table.the("replay").button("replay").split(":")[1])
    return await scene.bot.app.games.load_finished(game_id)


def slot_name(slot):
    return f"{'ABCDEFGHIJK'[slot // 5]}{slot % 5 + 1}"


async def test_one_private_message_steps_through_the_game(scene):
    await scene.begin(variant="easy")
    await scene.play()
    ala, onlooker, turns = scene.members[0], scene.members[4], (await finished(scene)).game.turn
    replay = await scene.press(ala, "replay")
    assert replay.private and "The deal" in replay.text and not ways(replay) & {"first", "back"}
    assert re.search(rf"Turn 1 of {turns}\n.*<@\d+> 🎲 .*\n.*[A-F]\d", await go(scene, ala, replay, "next"))
    await scene.restart()
    assert "point" in await go(scene, ala, replay, "last") and not ways(replay) & {"next", "last", "skip"}
    assert f"Turn {turns} of {turns}" in await go(scene, ala, replay, "back")
    assert "The deal" in await go(scene, ala, replay, "first")
    assert "Card:" in replay.alt and "The pool, row by row:" in replay.alt
    assert ways(await scene.press(onlooker, "replay")) == {"next", "last", "skip"}


async def test_a_step_is_a_turn_and_skip_misses_stops_wherever_a_token_is_placed_or_kept(scene):
    await scene.begin(3)
    await scene.play()
    ala = scene.members[0]
    told = await walk(scene, ala, await scene.press(ala, "replay"))
    assert len(told) == (await finished(scene)).game.turn + 2
    highlights = [text for text in told[1:-1] if re.search("Places|places a kept|Keeps", text)]
    assert await walk(scene, ala, await scene.press(ala, "replay"), "skip") == [
        told[0],
        *highlights,
        told[-1],
    ]


async def test_a_turn_is_told_whole_with_its_exchange_and_its_mistakes(scene):
    await scene.begin(roll="red grey")
    first, blue = scene.mover, scene.slot_of("blue")
    await scene.flip("blue")
    scene.dice.roll = "blue pstro"
    await scene.reveal()
    mover, (green, other_blue, yellow) = (
        scene.mover,
        map(scene.slot_of, ("green", "blue", "yellow"), (0, 1, 0)),
    )
    card = scene.state.game.seats[scene.state.game.active].card
    field = 0 if card[0] is not Token.YELLOW else 1 if card[1] is not Token.YELLOW else 2
    await scene.flip("green")
    await scene.flip("blue", skip=1)
    await scene.reveal()
    await scene.press(mover, "exchange")
    await scene.press(mover, "declare", "yellow")
    await scene.flip("yellow")
    await scene.press(mover, "place", field)
    await scene.leave(first)

    assert (await stories(scene))[2][1:] == [
        f"Flips {slot_name(green)}: 🍀 green. No match.",
        f"🔎 Seen before: 🔵 blue at {slot_name(blue)}.",
        f"Flips {slot_name(other_blue)}: 🔵 blue. A match!",
        "Exchanges 🔵 and wants ⭐ yellow.",
        f"Flips {slot_name(yellow)}: ⭐ yellow. Exchange won!",
        f"Places ⭐ yellow: top {('left', 'middle', 'right')[field]}.",
        f"🔎 The card has {EMOJI[card[field]]} {card[field]} there.",
    ]


async def test_moves_out_of_turn_are_told_in_their_step_with_their_players_name(scene):
    scene.dice.roll = "red grey"
    await scene.hourglass(3)
    await scene.leave(scene.members[2])
    await scene.get_ready(2)
    keeper, other = scene.mover, scene.waiter
    await scene.flip("multi")
    await scene.press(keeper, "keep")
    board = await scene.press(keeper, "board")
    await scene.press(keeper, "multi", on=board)
    await scene.press(keeper, "multi", 0, on=board)
    await scene.flip("blue")
    await scene.reveal()
    await scene.leave(other)

    deal, first, second, third, end = await stories(scene)
    assert "🚪 Celina left" in deal
    assert first[-1] == "Keeps the 🌈 for later."
    assert other.name in second[0] and second[1].endswith("No match.")
    assert second[2:] == [f"{keeper.name} places a kept 🌈: top left."]
    assert keeper.name in third[0] and third[1:] == [f"🚪 {other.name} left"]
    assert end[-1] == "-# Only one player was left."


async def test_time_outs_and_coming_back_are_told(scene):
    await scene.begin(roll="red grey")
    idler, other = scene.mover, scene.waiter
    await scene.flip("multi")
    for _ in range(2):
        await scene.wait(scene.state.options.turn_timer + 1)
        await scene.flip("blue")
        await scene.reveal()
    await scene.press(idler, "back")
    await scene.leave(other)

    told, late = await stories(scene), f"⏰ {idler.name} ran out of time"
    assert told[1][2:] == ["Keeps the 🌈 for later.", late]
    assert told[3][1:] == [late, f"💤 {idler.name} is away"]
    assert other.name in told[5][0] and f"👋 {idler.name} is back" in told[5]
    assert told[-1][-1] == f"-# I placed 1 kept Multi for {idler.name}."


async def test_a_multi_kept_by_the_last_move_is_placed_only_at_the_end(scene):
    await scene.begin(variant="easy", roll="red multi")
    caller = scene.mover
    for field in range(4):
        await scene.flip("red" if field % 2 else "blue")
        await scene.press(caller, "place", field)
        await scene.flip("multi" if field == 3 else "green")
        await (scene.press(scene.mover, "keep") if field == 3 else scene.press(scene.mover, "place", field))

    *_, call, last, end = await stories(scene)
    assert call[-1] == f"📣 {caller.name} filled their board first: PSTRO!"
    assert last[-1] == "Keeps the 🌈 for later." and "I placed 1 kept Multi" in end[-1]
    replay = await scene.press(caller, "replay")
    await go(scene, caller, replay, "last")
    await go(scene, caller, replay, "back")
    assert "Board: green, green; green, empty." in replay.alt


async def test_a_game_cut_short_says_where_it_stopped(scene):
    await scene.begin(1, computers=2)
    await scene.until_it_counts()
    await scene.leave(scene.members[0])
    *_, last, end = await stories(scene)
    assert "🚪 Ala left" in last and last[-1] == "✋ The game stops here."
    assert "-# The game was cut short, and scored as it stood." in end


async def test_my_next_mistake_visits_those_of_the_review(scene):
    await scene.begin()
    await scene.play()
    reviews = await scene.bot.app.games.review(await finished(scene))
    for member, review in zip(scene.members, reviews, strict=False):
        replay, visited = await scene.press(member, "replay"), []
        while (text := await go(scene, member, replay, "mistake")) not in visited:
            assert f"<@{member.id}>" in text.splitlines()[1] and "🔎" in text
            visited.append(text)
        told = "".join(visited)
        assert told.count("The card has") == len(review.mistakes) > 0
        assert re.findall(r"Seen before: .* at (\w+)", told) == list(map(slot_name, review.walked_past))


async def test_a_button_that_counted_moves_still_leads_somewhere_sensible(scene):
    await scene.begin(variant="easy")
    await scene.play()
    ala = scene.members[0]
    replay, prefix = await scene.press(ala, "replay"), scene.table.the("replay").button("replay")
    for old, words in {
        "300:next": "The end",
        "0:first": "The deal",
        "299:back": "The end",
        "3:last": "The end",
        "300:mistake": "🔎",
    }.items():
        assert await scene.send_click(ala, replay, f"{prefix}:{old}") is None
        assert words in replay.text


@pytest.mark.parametrize("name", THEN["reviews"])
async def test_a_game_of_an_older_release_replays_from_its_review(upgraded, name):
    scene, ala = upgraded, upgraded.members[0]
    enter(scene, name)
    replay = await scene.press(ala, "replay", on=await scene.press(ala, "review"))
    told = await walk(scene, ala, replay)
    assert "The end" in told[-1]
    assert any(("ran out of time" if name == "timed out" else "Places") in text for text in told)


async def test_a_damaged_log_is_said_to_be_gone(ala, scene):
    await ala.begin("learn")
    await ala.play()
    await scene.database.write(("DELETE FROM moves WHERE number > 3", ()))
    assert "cannot replay" in (await ala.press("replay")).text


async def test_a_lesson_that_runs_out_of_turns_is_replayed_to_its_end(scene):
    def never_place(table):
        game = pupil.state.game
        if game.step is Step.REVEAL:
            return None
        for verb in ("exchange", "declare", "place"):
            if table.offering(verb):
                return pupil.id, table.panel, table.panel.button(verb)
        hidden = [slot for slot, face in enumerate(game.faces) if face is Face.DOWN]
        wanted = game.named or game.dice.colour
        misses = [s for s in hidden if s in pupil.state.kind.shown and not game.pool[s].matches(wanted)]
        return pupil.id, *table.flip((misses or hidden)[0])

    pupil = Solo(scene, scene.members[0])
    await pupil.begin("learn")
    await pupil.play(never_place)
    *_, last_turn, end = await walk(scene, pupil.person, await pupil.press("replay"))
    assert "Turn 8 of 8" in last_turn and "The game stops here" in last_turn and "The end" in end
