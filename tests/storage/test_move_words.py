"""The words of the move log are a released format, and follow from the names of the moves' classes."""

from bot.storage.formats import _MOVES


def test_the_released_words_are_all_read():
    released = "flip place exchange declare keep pass place_kept leave come_back cut_short"
    assert {*released.split(), "end_hourglass", "roll", "cover", "time_out"} <= set(_MOVES)
