"""Weeks of a server's life, with every post checked against an independent count."""

from datetime import date, timedelta

from harness.habit import Habit


async def test_every_post_agrees_with_the_count(ala, scene):
    await scene.use_zone("America/New_York")  # its clocks go forward on 14 March
    await scene.restart(down_for=36 * 24 * 3600)
    habit, quiet = (
        Habit(scene, 4, seed=3, by_clicks=False),
        [date(2027, 3, 3) + timedelta(n) for n in range(9)],
    )
    await habit.run(date(2027, 2, 24), 21, quiet, down=[date(2027, 3, 1)], forget_on=[date(2027, 2, 27)])
    assert habit.tally["posts"] == 17 and habit.tally["mornings of rest"] == 3
    assert habit.tally["champions named"] and habit.tally["tries too late"]
