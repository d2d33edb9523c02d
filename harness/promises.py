"""The promises of docs/reliability.md, checked against all that Discord was ever made to show."""

import asyncio
import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from datetime import datetime
from itertools import chain
from math import ceil

from bot.delivery.uploader import emoji_names
from bot.storage.formats import read_snapshot
from bot.storage.night_format import read_night
from bot.table.players import Computer, Person
from harness.careless import (
    CarelessLoner,
    CarelessNight,
    game_of,
    is_result,
    is_shared_result,
    is_standings,
    is_trophy,
)
from harness.loopback.world import ANSWER_SECONDS
from harness.reading import EMOJI, FACE_DOWN, face_of, points_in

PLACES = ("🥇", "🥈", "🥉", "4️⃣", "🚪")


def judge_answer(interaction, met_trouble):
    """Say what became of a click, and raise if the bot was late or silent with no trouble to excuse it."""
    if interaction.kind:
        return "clicks answered"
    if met_trouble:
        return "clicks lost while down"
    what, seconds = interaction.custom_id or "a command", interaction.heard_after
    assert seconds is not None, f"no answer to {what}"
    assert seconds <= ANSWER_SECONDS, f"a late answer to {what}: after {seconds:.1f} s"
    assert interaction.message_gone, f"Discord refused the answer to {what}"
    return "clicks answered on a deleted message"


def check_backup(path):
    """Check that a backup is whole, and that every game in it can be read."""
    with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)], f"{path} is damaged"
        for row in connection.execute("SELECT snapshot_version, snapshot FROM games"):
            read_snapshot(*row)


class Witness:
    """Watches every write, and compares what was shown with what is stored once a group has finished."""

    def __init__(self, host):
        self.host = host
        self._up = defaultdict(set)  # game: the slots that were not face down when last shown
        self._flips = defaultdict(Counter)  # game: how often each slot was shown to be turned
        self._fields = defaultdict(dict)  # (game, DM): the tokens that its board has shown
        self._cards = set()  # (game, DM), or (game, user) for a card fetched with Show my card
        self._games = defaultdict(set)  # room: the games whose hourglass, pool or result it has shown
        self._tries = defaultdict(set)  # DM: (day, game) for each daily deal that it has shown
        self._undone = []
        self.rooms_in_play = set()  # those that have shown a pool
        host.discord.world.on_write = self._see

    def keep_what_is_deleted(self):
        """Have the database copy each night, and each game with no result, as the bot deletes it."""
        with closing(sqlite3.connect(self.host.database)) as connection:
            connection.executescript("""
                CREATE TABLE IF NOT EXISTS old_games (channel_id, snapshot_version, snapshot);
                CREATE TABLE IF NOT EXISTS old_nights (snapshot);
                CREATE TRIGGER IF NOT EXISTS keep_game BEFORE DELETE ON games BEGIN
                    INSERT INTO old_games VALUES (old.channel_id, old.snapshot_version, old.snapshot); END;
                CREATE TRIGGER IF NOT EXISTS keep_night BEFORE DELETE ON nights BEGIN
                    INSERT INTO old_nights VALUES (old.snapshot); END;""")

    def _closed_games(self, group):
        sql = "SELECT snapshot_version, snapshot FROM old_games WHERE channel_id = ?"
        return [read_snapshot(*row) for room in group.game_rooms for row in self.host.read(sql, room.id)]

    def _see(self, message):
        game, room = game_of(message), message.channel_id
        if "card.png" in message.files or message.buttons("ready"):
            self._cards.add((game, message.reader if message.private else room))
        if message.buttons("flip", enabled=True):  # at the end all are turned up
            self.rooms_in_play.add(room)
            for slot, face in _faces(message, "flip"):
                if face == FACE_DOWN:
                    self._up[game].discard(slot)
                elif slot not in self._up[game]:
                    self._up[game].add(slot)
                    self._flips[game][slot] += 1
        if message.private or not game:
            return
        self._games[room].add(game)
        if day := re.search(r"📅 Daily deal · (\w+ \d+, \d+)", message.text):
            self._tries[room].add((str(datetime.strptime(day[1], "%b %d, %Y").date()), game))
        board = self._fields[game, room]
        for field, face in enumerate(() if message.buttons("board") else message.board):  # not the panel's
            if field in board and board[field] != face:
                self._undone.append((game, field))
            if face in EMOJI.values():
                board[field] = face

    def check_group(self, group):
        """Check a group whose games are all over and fully shown. Returns a count of what they finished."""
        assert not self._undone, f"an older board replaced a newer one: {self._undone}"
        games = [state for room in group.game_rooms for state in self._games_with_a_result(room)]
        _check_messages(group)
        for state in games:
            self._check_game(group, state)
        for user_id in group.people:
            self._check_records(user_id, games, self._closed_games(group))
        if isinstance(group, CarelessNight):
            return Counter({"games at a night": len(games), "nights": self._check_night(group)})
        if isinstance(group, CarelessLoner):
            self._check_daily_tries(group)
            return Counter(map(_kind_of_dm_game, filter(is_result, group.dm.messages.values())))
        return Counter({"games at a table": len(games)})

    def _games_with_a_result(self, room):
        rows = self.host.read(
            "SELECT status, snapshot_version, snapshot FROM games WHERE channel_id = ?", room.id
        )
        assert all(status == "finished" for status, *_ in rows), "a game is left open"
        games = [read_snapshot(*row[1:]) for row in rows]
        shown = [game_of(message) for message in room.messages.values() if is_result(message)]
        assert sorted(shown) == sorted(state.id for state in games), "a result is not shown exactly once"
        return games

    def _check_game(self, group, state):
        log = [
            move.split() for (move,) in self.host.read("SELECT move FROM moves WHERE game_id = ?", state.id)
        ]
        flips = Counter(int(move[2]) for move in log if move[0] == "flip")
        assert self._flips.pop(state.id, Counter()) <= flips, f"game {state.id}: a shown flip is lost"
        for player, seat in zip(state.players, state.game.seats, strict=True):
            if isinstance(player, Person):
                dm = group.dms[player.user_id]
                for field, face in self._fields.pop((state.id, dm.id), {}).items():
                    assert EMOJI.get(seat.board[field]) == face, f"game {state.id}: a placed token is lost"
                assert player.user_id in group.asked_to_leave or not seat.left, f"game {state.id}: thrown out"
                # With no DM they need not ask for it, and who says Ready has had it one way or the other.
                shown = self._cards & {(state.id, dm.id), (state.id, player.user_id)}
                had_it = shown or player.ready or dm.closed or seat.left
                assert had_it, f"game {state.id}: someone never got their card"
                recorded = state.seat_of(player.user_id) not in state.excused
                assert recorded or seat.left or not player.ready, f"game {state.id}: excused for nothing"
                blind = not (shown or player.ready or player.helped or seat.left)
                assert not (blind and recorded), (
                    f"game {state.id}: someone paid for a card that they never saw"
                )

    def _check_records(self, user_id, games, closed):
        played = [g for g in games if len(g.players) > 1 and g.seat_of(user_id) not in (None, *g.excused)]
        results = self.host.read("SELECT game_id FROM results WHERE user_id = ? ORDER BY 1", user_id)
        assert results == sorted((g.id,) for g in played), "a result is not recorded exactly once"
        forfeited = [g for g in closed if _forfeits(g, user_id)]
        with_rivals = [g for g in played + forfeited if len(g.players) - len(g.excused) > 1]
        rated = sum(not any(isinstance(p, Computer) or p.helped for p in g.players) for g in with_rivals)
        ratings = self.host.read("SELECT games FROM ratings WHERE user_id = ?", user_id)
        assert ratings == ([(rated,)] if rated else []), "a rating did not move once a game"

    def _check_night(self, night):
        """Check its threads, games, points and last messages. Returns how many trophies it has."""
        names = [thread.name for thread in night.threads]
        assert len(set(names)) == len(names), f"a thread is repeated: {names}"
        points, seats = Counter(), Counter()
        for thread in night.threads:
            table, round_number, _ = map(int, re.findall(r"\d+", thread.name))
            wanted = round_number <= night.rounds and table <= ceil(len(night.people) / 4)
            assert wanted, f"a thread too many: {thread.name}"
            assert len(self._games[thread.id]) <= 1, f"a game is repeated in {thread.name}"
            for result in filter(is_result, thread.messages.values()):
                points.update(won := _night_points(result))
                seats.update((round_number, user_id) for user_id in won)
        for user_id, won in self._walkovers(night):
            points.update({user_id: won})
        assert max(seats.values(), default=1) == 1, "someone played twice in a round"

        messages = night.room.messages.values()
        trophies, standings = [*filter(is_trophy, messages)], [*filter(is_standings, messages)]
        won = bool(points) and any(thread.messages for thread in night.threads)
        assert len(trophies) == won, f"a night with points {points} has {len(trophies)} trophies"
        assert len(standings) <= 1, "a night's standings stand twice"
        for message in standings:
            assert points_in(message) == dict(points), f"the results give {points}, not: {message.text}"
            unasked = re.search("Nobody began|I could not reach", message.text)
            assert not unasked, f"a night closed though nobody asked: {message.text}"
        return len(trophies)

    def _walkovers(self, night):
        """Yield (user id, points) for each seat at a table that all but one left before it counted."""
        for state in self._closed_games(night):
            if sum(not seat.left for seat in state.game.seats) == 1:
                for player, seat in zip(state.players, state.game.seats, strict=True):
                    yield player.user_id, 6 * (not seat.left)
        for (snapshot,) in self.host.read(
            "SELECT snapshot FROM old_nights WHERE instr(snapshot, ?)", night.room.id
        ):
            state = read_night(snapshot)
            alone = [table.seats[0] for table in chain(*state.rounds) if len(table.seats) == 1]
            yield from (
                (member.person.user_id, 6) for member in state.members for n in alone if member.number == n
            )

    def _check_daily_tries(self, loner):
        """Check that a day has one game, stored as one try with the score shown, and shared once at most."""
        shown = self._tries[loner.dm.id]
        rows = self.host.read(
            "SELECT day, game_id, right_fields FROM daily_tries WHERE user_id = ?", loner.person.id
        )
        assert len(dict(shown)) == len(shown), f"a second try at a day's deal: {shown}"
        assert shown <= {row[:2] for row in rows}, f"a daily try is not recorded: {shown}, {rows}"
        scores = {
            game_of(message): int(re.search(r"\*\*(\d+) point", message.text)[1])
            for message in loner.dm.messages.values()
            if is_result(message) and message.buttons("share")
        }
        assert scores.keys() <= {game for _, game in shown}, "a daily result does not name its day"
        stored = {game: score for _, game, score in rows if score is not None}
        assert stored == scores, f"daily scores {scores} are recorded as {stored}"
        shared = Counter(map(game_of, filter(is_shared_result, loner.room.messages.values())))
        assert shared <= Counter(scores.keys()), f"a daily result is shared twice: {shared}"

    async def check_art(self, seconds):
        """Check that within this time the application has each of the bot's emojis once, and no other."""
        emojis, wanted = self.host.discord.world.emojis, sorted(emoji_names().values())
        for _ in range(seconds):
            if len(emojis) < len(wanted):
                await asyncio.sleep(1)
        assert sorted(emoji.name for emoji in emojis.values()) == wanted, "the art is not there exactly once"

    def check_log(self):
        log = self.host.log.read_text()
        assert "Traceback" not in log, log[log.find("Traceback") - 200 :][:4000]
        lost = re.findall(r"game \d+: closed \((?:idle|abandoned|unreachable|unreadable)\)", log)
        assert not lost, f"closed though nobody asked: {lost}"
        assert not self.host.discord.world.violations


def _faces(message, verb):
    return [(int(b["custom_id"].rpartition(":")[2]), face_of(b)) for b in message.buttons(verb)]


def _kind_of_dm_game(result):
    return "daily deals" if result.buttons("share") else "lessons" if "🎓" in result.text else "private games"


def _forfeits(closed, user_id):
    """Whether a game with no result is a loss for this person by H15."""
    seat = closed.seat_of(user_id)
    if not closed.counts or seat in (None, *closed.excused):
        return False
    return closed.game.seats[seat].left or seat in closed.stopped_behind


def _night_points(result):
    """What a game gives each person by H17, worked out from the places in its result's message."""
    lines = re.findall(rf"^({'|'.join(PLACES)}) \S+ <@(\d+)>", result.text, re.MULTILINE)
    places = {int(user_id): PLACES.index(medal) for medal, user_id in lines}

    def beaten(place):
        return sum(1 if other > place else 0.5 * (other == place) for other in places.values()) - 0.5

    return {user_id: 6 * beaten(place) / (len(places) - 1) for user_id, place in places.items()}


def _check_messages(group):
    """Check that no card is left, that no message stands twice, and that only results have live buttons."""
    for room in group.rooms:
        for message in room.messages.values():
            holds_card = "card.png" in message.files or "Your secret card" in message.text
            helped = message.private and "stays here to help you" in message.text  # theirs to see at any time
            assert helped or not holds_card, f"game {game_of(message)}: a card is left"
        public = [message for message in room.messages.values() if not message.private]
        buttons = Counter((game_of(m), button["custom_id"]) for m in public for button in m.buttons())
        assert max(buttons.values(), default=1) == 1, f"a message stands twice: {buttons.most_common(1)}"
        spare = [m.text for m in public if m.content or (m.buttons(enabled=True) and not m.buttons("replay"))]
        assert not spare, f"a spare message is left: {spare}"
