"""The numbers in a night's picture are written as in the text above it."""

from dataclasses import replace

import pytest

from bot.engine.venue import ServerChannel
from bot.night.people import new_night
from bot.night.state import Member, NightScore, NightTable, Stage
from bot.pictures.canvas import Canvas
from bot.screens.messages import RESULT
from bot.screens.night import night_layout
from bot.table.options import Language, Options
from bot.table.players import Person


def trophy(language):
    """The last message of a night of two rounds, whose three players end on 10.5, 7.5 and 0 points."""
    rounds = tuple(
        (NightTable((0, 1, 2), done=True, scores=tuple(NightScore(each, 5) for each in points)),)
        for points in ((4.5, 4.5, 0.0), (6.0, 3.0, 0.0))
    )
    members = tuple(Member(number, Person(number + 1)) for number in range(3))
    night = new_night(ServerChannel(1, 2), Options(language=language), len(rounds), Person(1), 0)
    return night_layout(replace(night, members=members, rounds=rounds, stage=Stage.OVER), 0).screens[RESULT]()


@pytest.mark.parametrize(("language", "mark"), [(Language.EN, "."), (Language.PL, ",")])
def test_half_points_have_the_languages_decimal_mark_and_whole_points_have_none(monkeypatch, language, mark):
    written = []
    monkeypatch.setattr(Canvas, "text", lambda canvas, x, y, text, *style: written.append(text))
    screen = trophy(language)
    screen.picture.draw()

    assert f"10{mark}5" in str(screen.parts)
    # Each row is a place, the two rounds and the total.
    assert " ".join(written).endswith("1 4_5 6 10_5 2 4_5 3 7_5 3 0 0 0".replace("_", mark))
