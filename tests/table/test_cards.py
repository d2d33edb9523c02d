import logging
from io import BytesIO

import pytest
from PIL import Image

from bot.pictures.game import draw_card


def picture_in(sim, message):
    (attachment,) = sim.env.backend.get_message(message.channel_id, message.id).attachments
    return sim.env.backend.cdn.get(attachment["url"])


async def test_each_gets_their_own_card_by_dm_and_by_button(sim):
    await sim.hourglass(3)
    for seat, member in enumerate(sim.members[:3]):
        card = sim.state.game.seats[seat].card
        (dm,) = sim.dms(member)
        copy = await sim.press(member, "card")
        assert picture_in(sim, dm) == picture_in(sim, copy) == draw_card(card)
        assert dm.alt.startswith(f"Your card, row by row: {card[0]}, {card[1]}, {card[2]};")
        assert f"/channels/{sim.guild.id}/{sim.room.id}" in str(dm.components)
    assert Image.open(BytesIO(picture_in(sim, dm))).format == "PNG"
    assert "not playing" in (await sim.press(sim.members[4], "card")).text


@pytest.mark.parametrize("how", ["time", "ready", "downtime", "stop", "leave", "channel deleted"])
async def test_every_copy_goes_when_the_hourglass_ends(sim, how):
    ala, bartek = sim.members[:2]
    await sim.hourglass()
    for member in (ala, ala, bartek):
        await sim.press(member, "card")
    assert len(sim.cards_in_sight()) == 4  # a second private copy replaces the first
    await sim.wait(90)
    assert len(sim.cards_in_sight()) == 4
    if how == "time":
        await sim.wait(10)
    elif how == "ready":
        await sim.ready(ala)
        assert await sim.ready(ala) is None and not sim.table.having("flip")
        await sim.ready(bartek)
    elif how == "downtime":
        await sim.restart(down_for=300)
    elif how == "stop":
        await sim.press(ala, "stop", on=await sim.slash(ala, "stop"))
    elif how == "leave":
        await sim.slash(bartek, "leave")
    else:
        sim.env.backend.delete_channel(sim.room.id)
        await sim.env.settle()
    assert not sim.cards_in_sight()
    assert not any(dm.alt for dm in sim.dms(ala))


async def test_a_leaver_loses_the_card_at_once_and_does_not_hold_up_the_rest(sim):
    ala, bartek, celina = sim.members[:3]
    await sim.hourglass(3)
    await sim.slash(celina, "leave")
    assert len(sim.cards_in_sight()) == 2
    assert "have left" in (await sim.press(celina, "card")).text
    await sim.ready(ala)
    await sim.ready(bartek)
    assert len(sim.table.pool) == 39


async def test_logs_name_the_game_and_hold_no_secrets(sim, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    await sim.begin(variant="easy")
    await sim.play()
    lines = [record.getMessage() for record in caplog.records if record.name.startswith(("bot", "cogs"))]
    assert lines == [
        f"game 1: opened in channel {sim.room.id}",
        *(f"game 1: {phase}, 2 players" for phase in ("dealing", "hourglass", "playing", "finished")),
    ]
