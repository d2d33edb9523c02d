"""Days in the host's zone, and streaks (H16)."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.daily.calendar import Calendar
from bot.storage.files import back_up
from bot.storage.restoring import restore
from harness.habit import Post, posts_in
from harness.solo import DAY

ZONES = st.sampled_from(
    ["UTC", "Europe/Warsaw", "America/Santiago", "America/Havana", "Pacific/Kiritimati", "Etc/GMT+12"]
).map(ZoneInfo)
TIMES = st.integers(1_800_000_000, 1_835_000_000)


def streak(result):
    return int(re.search(r"🔥\D*(\d+)", result.text)[1])


async def test_monday_at_five_and_tuesday_at_seven_are_two_days_in_a_row(ala, scene):
    await scene.use_zone("America/New_York")
    await scene.wait_until("2027-01-18 17:00")
    await ala.score(9, 20)
    await scene.wait_until("2027-01-18 23:59")
    assert "Streak: 1 day" in (await ala.slash("daily")).text and not ala.state
    await scene.wait_until("2027-01-19 19:00")
    result = await ala.score(9, 20)
    midnight = datetime(2027, 1, 20, 5, tzinfo=UTC).timestamp()
    assert streak(result) == 2 and "Jan 19, 2027" in result.text and f"<t:{midnight:.0f}:R>" in result.text


async def test_in_an_american_evening_the_deal_stays_secret_and_the_try_used(ala, bartek, scene):
    await scene.use_zone("America/Los_Angeles")
    await scene.wait_until("2027-01-15 12:00")
    await ala.score(9, 20)
    await ala.press("share")
    await scene.wait_until("2027-01-15 23:00")  # by UTC it has been the 16th for seven hours
    assert "give the deal away" in (await bartek.press("replay", on=scene.table.messages[0])).text
    assert "coded mark" in (await ala.confirm("forget", "forget"))[1]
    assert "used today's try" in (await ala.slash("daily")).text


async def test_a_restore_keeps_the_day_of_the_present_zone(ala, scene, tmp_path):
    back_up(scene.settings.database, tmp_path / "saved.bak")
    await scene.use_zone("America/Los_Angeles")
    await scene.wait_until("2027-01-17 18:00")
    await scene.switch_off()
    restore(scene.settings.database, tmp_path / "saved.bak", scene.time)
    await scene.switch_on()
    assert "Jan 17, 2027" in (await ala.score(9, 20)).text


def test_a_zone_further_west_forgives_no_day():
    assert not Calendar(ZoneInfo("UTC")).moved_to(ZoneInfo("America/Chicago"), 1_800_000_000).excused


async def test_one_missed_day_is_forgiven_and_two_in_a_row_are_not(ala, scene):
    streaks = []
    for days in (2, 2, 3, 1):
        streaks.append(streak(await ala.score(9, 20)))
        await scene.wait(days * DAY)
        streaks.append(streak(await ala.slash("stats")))
    assert streaks == [1, 1, 2, 2, 3, 0, 1, 1]


async def test_a_zone_further_west_opens_no_deal_again(ala, bartek, scene):
    await bartek.score(9, 20)
    await bartek.confirm("forget", "forget")
    await scene.wait_until("2027-01-16 03:00")  # by now the mark of his try has gone
    await ala.score(9, 20)
    await scene.use_zone("America/Los_Angeles")  # where it is still the 15th
    await scene.restart()
    assert "Jan 16, 2027" in (await bartek.score(9, 20)).text
    await scene.wait_until("2027-01-16 20:00")
    assert (await ala.slash("daily")).buttons("share") and not ala.state
    await scene.wait_until("2027-01-17 20:00")
    assert streak(await ala.score(9, 20)) == 2


async def test_a_zone_further_east_breaks_no_streak(ala, bartek, scene, turned_on):
    await scene.use_zone("Pacific/Pago_Pago")
    await scene.wait_until("2027-01-16 12:00")
    await ala.score(9, 20)
    await scene.wait_until("2027-01-17 12:00")
    await bartek.score(9, 20)
    await scene.wait_until("2027-01-18 23:30")
    await scene.use_zone("Pacific/Kiritimati")  # where it is the 20th
    await scene.restart()
    await scene.wait_until("2027-01-21 12:00")
    assert streak(await ala.score(9, 20)) == 2
    await scene.wait_until("2027-01-22 09:01")
    assert Post.read(posts_in(scene.room)[-1].text).streak == 3


async def test_a_new_host_starts_with_the_day_of_its_zone(scene, bartek):
    await scene.database.write(("DELETE FROM daily_secret", ()))
    await scene.wait_until("2027-01-16 03:00")
    await scene.use_zone("America/Los_Angeles")
    assert "Jan 15, 2027" in (await bartek.score(9, 20)).text


async def test_a_calendar_that_cannot_be_read_starts_afresh(ala, scene):
    await ala.score(9, 20)
    await scene.database.write(("REPLACE INTO daily_calendar VALUES (1, '{')", ()))
    await scene.use_zone("Europe/Warsaw")
    assert (await ala.slash("daily")).buttons("share") and not ala.state


@settings(derandomize=True, deadline=None)
@given(ZONES, st.dates(date(2027, 1, 1), date(2027, 12, 31)))
def test_each_day_ends_and_closes_when_the_calendar_says(zone, day):
    calendar = Calendar(zone)
    ends, closes = calendar.ends_at(day), calendar.closes_at(day)
    assert (calendar.today(ends - 1), calendar.today(ends)) == (day, day + timedelta(1))
    assert (calendar.last_closed(closes - 1), calendar.last_closed(closes)) == (day - timedelta(1), day)


@pytest.mark.parametrize("zone", ["Europe/Warsaw", "America/Santiago", "America/Havana"])
def test_daylight_saving_repeats_and_skips_no_day(zone):
    calendar = Calendar(ZoneInfo(zone))
    days = [calendar.today(now).toordinal() for now in range(1_800_000_000, 1_832_000_000, 1800)]
    assert days == sorted(days) and len(set(days)) == days[-1] - days[0] + 1


@settings(derandomize=True, deadline=None)
@given(ZONES, ZONES, ZONES, TIMES)
def test_no_change_of_zone_goes_back_or_adds_a_missed_day(first, second, third, now):
    before = Calendar(first)
    after = before.moved_to(second, now).moved_to(third, now)
    assert after.today(now) > after.last_closed(now) >= before.last_closed(now)
    yesterday = before.today(now) - timedelta(1)
    assert after.today(now) > yesterday and not after.missed(yesterday, after.today(now))
