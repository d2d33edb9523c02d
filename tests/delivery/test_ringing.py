"""In a channel, only a lobby and a call to a person ring. In a DM, the card does."""

import pytest

from harness.loopback_scene import public
from harness.night import SceneNight
from harness.solo import Pupil


@pytest.fixture
def rung(scene):
    """Each new message that rang, as (its room, its first text, whom it pinged)."""
    found = []

    def note(message):
        if message.writes == 1 and message.rings:
            found.append((scene.world.rooms[message.channel_id], message.text, message.pings))

    scene.world.on_write = note
    return found


def in_channels(rung):
    return [(text, pings) for room, text, pings in rung if room.type != 1]


@pytest.mark.parametrize("players", [2, 4])
async def test_a_whole_game_rings_for_its_lobby_and_its_cards_and_the_table_is_one_block(
    scene, rung, players
):
    await scene.begin(players, variant="easy", turn_timer=600)
    assert scene.world.blocks(scene.room) == [scene.table.messages]
    await scene.slash(scene.members[0], "table")
    scene.world.delete(scene.dms(scene.members[0])[0])
    await scene.play()
    assert scene.world.blocks(scene.room) == [scene.table.messages]
    ((lobby, pings),) = in_channels(rung)
    assert "Memorise your secret card" in lobby and pings == [scene.members[0].id]
    assert [text for room, text, _ in rung if room.type == 1] == ["🌈 Here comes your Pstro! card."] * players


async def test_a_lobby_that_others_have_joined_is_posted_again_in_silence(scene, rung):
    await scene.lobby()
    await scene.slash(scene.members[0], "table")
    await scene.restart(crash=True)
    assert len(rung) == 1 and set(scene.table.the("join").named) == {each.id for each in scene.members[:2]}


async def test_a_reminder_in_the_channel_rings_and_does_not_split_the_table(scene, rung):
    for member in scene.members:
        scene.world.dm(member.id).closed = True
    await scene.begin()
    await scene.wait(31)
    assert [pings for _, pings in in_channels(rung)] == [[scene.members[0].id], [scene.mover.id]]
    assert list(map(len, scene.world.blocks(scene.room))) == [2, 1]


async def test_a_whole_night_rings_in_its_channels_only_for_its_lobby(scene, rung):
    night = SceneNight(scene, 5)
    await night.begin(rounds=2)
    await night.cut_round()
    await night.press(night.host, "next")
    await night.cut_round()
    ((lobby, pings),) = in_channels(rung)
    assert night.trophies and "Pstro! night" in lobby and pings == [night.host.id]


async def test_games_in_a_dm_ring_only_for_what_a_person_must_come_for(ala, scene, rung):
    await ala.begin("learn", scene.room)
    await ala.play(Pupil().next_click)
    await ala.play_daily(scene.room)
    await ala.press("share")
    assert public(scene.room).having("replay") and not in_channels(rung)
    assert [text[:17] for _, text, _ in rung] == [
        "🌈 Here comes your",
        "📅 Your daily deal",
        "🌈 Here comes your",
    ]
