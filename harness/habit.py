"""A server that plays the daily deal for months, and an independent count of what its posts must say.

The count uses none of the bot's code. It goes by the results that people saw, and by H16 and H18 as written.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from math import floor
from random import Random

from harness.loopback.world import MANAGE_SERVER, NEEDED
from harness.loopback_scene import public
from harness.reading import Player
from harness.solo import Solo

DAY = timedelta(1)
LATEST_SECONDS = 60  # after 09:00, or after the bot came back, on a host with one server


def manager(scene):
    return replace(scene.members[4], permissions=NEEDED | MANAGE_SERVER)


def posts_in(room):
    """List the morning posts in a room. A share has a Play button too, but also a Replay."""
    return [each for each in public(room).having("daily") if not each.buttons("replay")]


@dataclass(frozen=True)
class Post:
    """What a morning post says."""

    played: int
    streak: int
    best: tuple  # place, user id, fields right, turns, Multis
    month: tuple  # user id, points
    champions: frozenset

    @classmethod
    def read(cls, text):
        def number(pattern):
            return int(found[1]) if (found := re.search(pattern, text)) else 0

        def line(pattern):
            return found[0] if (found := re.search(pattern, text)) else ""

        best = re.findall(r"^(\d+)\\\. <@(\d+)>\W+(\d)/9 · (\d+) turns?(?: · (\d))?", text, re.MULTILINE)
        month = re.findall(r"<@(\d+)>\W+(\d+)", line(r"(so far|ended): .*"))
        return cls(
            number(r"(\d+) played yesterday"),
            number(r"🔥 (\d+)"),
            tuple(tuple(int(each or 0) for each in rank) for rank in best),
            tuple((int(user_id), int(points)) for user_id, points in month),
            frozenset(map(int, re.findall(r"<@(\d+)>", line("🏆.*")))),
        )


class Count:
    """Works out a server's lists from the rules alone."""

    def __init__(self):
        self.days = {}  # day: {user id: (fields right, turns, Multis)}, in the order of beginning
        self.forgotten = set()

    def places(self, day):
        merits = {each: (-right, *rest) for each, (right, *rest) in self.days.get(day, {}).items()}
        return {each: 1 + sum(other < merit for other in merits.values()) for each, merit in merits.items()}

    def points(self, day):
        places = self.places(day)

        def share(own):
            beaten = sum(Fraction(1 + (place > own) - (place < own), 2) for place in places.values())
            return (beaten - Fraction(1, 2)) / max(1, len(places) - 1)

        return {each: 1 + floor(9 * share(place) + Fraction(1, 2)) for each, place in places.items()}

    def month(self, until):
        """Each person's points and days won."""
        days = [day for day in self.days if until.replace(day=1) <= day <= until]
        points, won = [*map(self.points, days)], Counter()
        for day in days:
            won.update(each for each, place in self.places(day).items() if place == 1)
        return {
            each: (sum(sorted(day[each] for day in points if each in day)[-20:]), won[each])
            for each in set().union(*points) - self.forgotten
        }

    def champions(self, last_day):
        month = self.month(last_day)
        return frozenset(each for each in month if month[each] == max(month.values()))

    def server_streak(self, day):
        return 1 + self.server_streak(day - DAY) if self.days.get(day) else 0

    def as_shown(self, day, user_id):
        """A score, with its Multis only if they part it from another."""
        own = self.days[day][user_id]
        return own if any(o[:2] == own[:2] and o != own for o in self.days[day].values()) else (*own[:2], 0)

    def check(self, post, day, champions):
        places, month = self.places(day), self.month(day)
        best = sorted(places, key=places.get)[:5]
        assert (post.played, post.streak) == (len(places), self.server_streak(day)), (day, post)
        assert post.best == tuple((places[each], each, *self.as_shown(day, each)) for each in best), (
            day,
            post,
        )
        assert all(month[each][0] == points for each, points in post.month), (day, post)
        shown = places or self.days.get(day - DAY) or (day + DAY).day == 1  # not in a quiet spell
        leaders = sorted(month.values())[::-1][: 3 if shown else 0]
        assert [month[each] for each, _ in post.month] == leaders, (day, post)
        assert post.champions == champions, (day, post)


class Habit:
    """People who play on some days and not on others, while the bot is restarted, killed and left down."""

    def __init__(self, scene, people, seed, *, by_clicks):
        """Make the people. With `by_clicks` they play each try out, or else it gets a random score."""
        self.scene, self.rng, self.by_clicks = scene, Random(seed), by_clicks
        self.people = [Solo(scene, scene.world.new_person(f"Player {number}")) for number in range(people)]
        self.keenness = {each.id: self.rng.uniform(0.3, 1) for each in self.people}
        self.memory = {each.id: self.rng.uniform(0.5, 1) for each in self.people}
        self.count, self.tally = Count(), Counter()
        self.streaks = {}  # user id: the last day played, and the streak then
        self.champions = {}  # by the last day of the month
        self._checked, self._named, self._unfinished = set(), None, None

    def at(self, day, hour, minute=0):
        return datetime.combine(day, time(hour, minute), self.scene.settings.time_zone).timestamp()

    async def until(self, day, hour, minute=0):
        await self.scene.wait(self.at(day, hour, minute) - self.scene.time)

    async def run(self, first, days, quiet=(), down=(), forget_on=()):
        """Play and check these days. Nobody plays on the `quiet` ones, and the bot is off when `down`."""
        scene, self._first = self.scene, first
        self._named = first.replace(day=1) - DAY
        await self.until(first, 10)
        await scene.slash(manager(scene), "settings", daily_channel=scene.room)
        await self._play_day(first, quiet=False)
        for day in (first + timedelta(number) for number in range(1, days + 1)):
            if day in down:
                self.tally["days down"] += 1
                continue
            came_back = await self._morning(day, was_down=day - DAY in down)
            self._check_post(day, came_back)
            if day in forget_on:
                await self._forget_the_leader(day)
            await self._play_day(day, quiet=day in quiet, last=day + DAY in down)
            assert len(posts_in(scene.room)) == len(self._checked), f"a second post on {day}"
        for each in self.people:
            stats = (await each.slash("stats", scene.room)).text
            won = {f"{end:%B %Y}" for end, names in self.champions.items() if each.id in names}
            assert set(re.findall(r"[A-Z][a-z]+ 20\d\d", stats)) == won, stats

    async def _check_boards(self, day):
        asker, places, month = self.rng.choice(self.people), self.count.places(day), self.count.month(day)
        in_month = {each: 1 + sum(other > own for other in month.values()) for each, own in month.items()}
        for name, expected in (("today", places), ("month", in_month)):
            text = (await asker.slash("leaderboard", self.scene.room, board=name)).text
            shown = [(int(place), int(each)) for place, each in re.findall(r"(\d+)\\\. <@(\d+)>", text)]
            assert [place for place, _ in shown] == sorted(expected.values())[:10], text
            assert all(expected[each] == place for place, each in shown), text
            own = re.findall(r"Your place: \*\*(\d+)", text)
            assert own == ([str(expected[asker.id])] if asker.id in expected else []), text
            self.tally["leaderboards"] += 1

    async def _morning(self, day, was_down):
        """Take the bot through the morning, perhaps with trouble. Returns the time from which it can post."""
        scene, trouble = self.scene, self.rng.choice(["none"] * 4 + ["restart", "crash", "late", "503"])
        if was_down or trouble == "late":
            if not was_down:
                await self.until(day, 8)
                await scene.switch_off(crash=True)
            scene.time = self.at(day, 11, 30)
            await scene.switch_on()
            came_back, trouble = scene.time, "late"
        else:
            await self.until(day, 8, 30)
            if self._unfinished and self.rng.random() < 0.5:
                await self._finish(*self._unfinished)
            came_back = self.at(day, 9)
            if trouble == "503":
                outage = scene.discord.fail("send", 503, times=1e9, holding=str(scene.room.id))
                await self.until(day, 10)
                scene.discord.faults.remove(outage)
                came_back = scene.time + 900  # the longest wait between two attempts
            elif trouble != "none":
                await self.until(day, 9, self.rng.randrange(2))
                await scene.restart(crash=trouble == "crash")
        self.tally[f"mornings: {trouble}"] += 1
        await self.until(day, 12)
        return came_back

    def _check_post(self, today, came_back):
        day, new = today - DAY, [post for post in posts_in(self.scene.room) if post.id not in self._checked]
        last_month = today.replace(day=1) - DAY
        if last_month >= self._first and last_month not in self.champions:
            self.champions[last_month] = self.count.champions(last_month)
        lately = [day - timedelta(back) for back in range(7)]
        if self._first not in lately and not any(map(self.count.days.get, lately)):
            assert not new, f"a post on {today}, after seven days with no player"
            self.tally["mornings of rest"] += 1
            return
        assert len(new) == 1, f"{len(new)} posts on {today}"
        (post,) = new
        assert self.at(today, 9) <= post.created <= came_back + LATEST_SECONDS, today
        assert not post.rings and not post.pings
        champions = (
            self.champions[last_month] - self.count.forgotten if self._named < last_month else frozenset()
        )
        self.count.check(Post.read(post.text), day, champions)
        self._checked.add(post.id)
        self._named = last_month
        self.tally.update({"posts": 1, "champions named": len(champions)})

    async def _forget_the_leader(self, day):
        month = self.count.month(day)
        leader = next(each for each in self.people if each.id == max(month, key=month.get))
        await leader.confirm("forget", "forget")
        self.people.remove(leader)
        self.count.forgotten.add(leader.id)
        self._unfinished = None if self._unfinished and self._unfinished[0] is leader else self._unfinished
        self.tally["people forgotten"] += 1

    async def _play_day(self, day, quiet, last=False):
        if self._unfinished:
            await self._finish(*self._unfinished)
        await self.until(day, 13)
        players = [each for each in self.people if not quiet and self.rng.random() < self.keenness[each.id]]
        self.rng.shuffle(players)
        for each in players:
            way = self.rng.choice(["server"] * 6 + ["post"] * 6 + ["DM", "stop"])
            posts = posts_in(self.scene.room)
            if each is players[-1] and not last and self.rng.random() < 0.3:
                await self.until(day, 23, 50)
                await each.begin("daily", self.scene.room)
                self._unfinished = each, day, True
                continue
            if way == "post" and posts:
                await each.press("daily", on=self.rng.choice(posts))
                await each.press("daily")
                await each.press("ready")
            else:
                await each.begin("daily", None if way == "DM" else self.scene.room)
            if way == "stop":
                await each.confirm("stop", "stop")
                self.tally["tries stopped"] += 1
            else:
                await self._finish(each, day, way != "DM")
        await self._check_boards(day)
        await self.until(day, 23, 55)
        if last:
            await self.scene.switch_off()

    async def _finish(self, solo, day, listed):
        rng, self._unfinished = self.rng, None
        if self.by_clicks:
            result = await solo.play(Player(rng.random(), self.memory[solo.id]).next_click)
        else:
            result = await solo.finish(rng.choice([8, 9, 9]), rng.randint(20, 23), rng.randrange(2))
        score = re.search(r"\*\*(\d) points?\*\* · (\d+) turns(?: · (\d))?", result.text).groups(0)
        in_time = self.scene.time < self.at(day + DAY, 9)
        if listed and in_time:
            self.count.days.setdefault(day, {})[solo.id] = tuple(map(int, score))
            places = self.count.places(day)
            assert f"Place **{places[solo.id]}** of {len(places)} on the server" in result.text
        assert ("too late" in result.text) != in_time
        last, streak = self.streaks.get(solo.id, (date.min, 0))
        self.streaks[solo.id] = day, streak + 1 if (day - last).days <= 2 else 1
        assert int(re.search(r"🔥\D*(\d+)", result.text)[1]) == self.streaks[solo.id][1]
        self.tally[
            "tries listed" if listed and in_time else "tries in a DM" if in_time else "tries too late"
        ] += 1
