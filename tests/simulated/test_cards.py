import logging
from io import BytesIO

import pytest
from PIL import Image

from bot.pictures.game import draw_card


def picture_in(club, message):
    (attachment,) = club.env.backend.get_message(message.channel_id, message.id).attachments
    return club.env.backend.cdn.get(attachment["url"])


async def test_each_gets_their_own_card_by_dm_and_by_button(club):
    await club.hourglass(3)
    for seat, member in enumerate(club.members[:3]):
        card = club.state.game.seats[seat].card
        (dm,) = club.dms(member)
        copy = await club.press(member, "card")
        assert picture_in(club, dm) == picture_in(club, copy) == draw_card(card)
        assert dm.alt.startswith(f"Your card, row by row: {card[0]}, {card[1]}, {card[2]};")
        assert f"/channels/{club.guild.id}/{club.room.id}" in str(dm.components)
    assert Image.open(BytesIO(picture_in(club, dm))).format == "PNG"
    assert "not playing" in (await club.press(club.members[4], "card")).text


@pytest.mark.parametrize("how", ["time", "ready", "downtime", "stop", "leave", "channel deleted"])
async def test_every_copy_goes_when_the_hourglass_ends(club, how):
    ala, bartek = club.members[:2]
    await club.hourglass()
    for member in (ala, ala, bartek):
        await club.press(member, "card")
    assert len(club.cards_in_sight()) == 4  # a second private copy replaces the first
    await club.wait(90)
    assert len(club.cards_in_sight()) == 4
    if how == "time":
        await club.wait(10)
    elif how == "ready":
        await club.press(ala, "ready")
        assert "waiting for the others" in (await club.press(ala, "ready")).text
        await club.press(bartek, "ready")
    elif how == "downtime":
        await club.restart(down_for=300)
    elif how == "stop":
        await club.press(ala, "stop", on=await club.slash(ala, "stop"))
    elif how == "leave":
        await club.slash(bartek, "leave")
    else:
        club.env.backend.delete_channel(club.room.id)
        await club.env.settle()
    assert not club.cards_in_sight()
    assert not any(dm.alt for dm in club.dms(ala))


async def test_a_leaver_loses_the_card_at_once_and_does_not_hold_up_the_rest(club):
    ala, bartek, celina = club.members[:3]
    await club.hourglass(3)
    await club.slash(celina, "leave")
    assert len(club.cards_in_sight()) == 2
    assert "have left" in (await club.press(celina, "card")).text
    await club.press(ala, "ready")
    await club.press(bartek, "ready")
    assert len(club.table.pool) == 39


async def test_logs_name_the_game_and_hold_no_secrets(club, caplog):
    caplog.set_level(logging.DEBUG, "bot")
    await club.begin(variant="easy")
    await club.play()
    lines = [record.getMessage() for record in caplog.records if record.name.startswith(("bot", "cogs"))]
    assert lines == [
        f"game 1: lobby opened in channel {club.room.id}",
        *(f"game 1: {phase}, 2 players" for phase in ("dealing", "hourglass", "playing", "finished")),
    ]
