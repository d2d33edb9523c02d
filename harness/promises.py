"""What docs/reliability.md promises of a game, checked against all that Discord was ever made to show."""

import re
from collections import Counter, defaultdict

from bot.storage.formats import read_snapshot
from bot.table.players import Computer, Person
from harness.careless import game_of
from harness.reading import EMOJI, FACE_DOWN, face_of


class Witness:
    def __init__(self, host):
        self.host = host
        self._up = defaultdict(set)  # game: the slots that were not face down when last shown
        self._flips = defaultdict(Counter)  # game: how often each slot was shown to be turned
        self._fields = defaultdict(dict)  # (game, DM): the tokens that its board has shown
        self._cards = set()  # (game, DM)
        self._undone = []
        self.begun = set()  # the games whose pool has been shown
        host.discord.world.on_write = self._see

    def _see(self, message):
        game = game_of(message)
        if "card.png" in message.files or message.buttons("ready"):
            self._cards.add((game, message.channel_id))
        if message.buttons("flip", enabled=True):  # at the end all are turned up
            self.begun.add(game)
            for slot, face in _faces(message, "flip"):
                if face == FACE_DOWN:
                    self._up[game].discard(slot)
                elif slot not in self._up[game]:
                    self._up[game].add(slot)
                    self._flips[game][slot] += 1
        if not message.private:
            board = self._fields[game, message.channel_id]
            for field, face in _faces(message, "field"):
                if field in board and board[field] != face:
                    self._undone.append((game, field))
                if face in EMOJI.values():
                    board[field] = face

    def check_group(self, group):
        """Once all of its games are over and have nothing more to show. Returns how many had a result."""
        assert not self._undone, f"an older board replaced a newer one: {self._undone}"
        rows = self.host.read(
            "SELECT status, snapshot_version, snapshot FROM games WHERE channel_id = ?", group.room.id
        )
        assert all(status == "finished" for status, *_ in rows), "a game is left open"
        games = [read_snapshot(*row[1:]) for row in rows]
        _check_messages(group, games)
        for state in games:
            self._check_game(group, state)
        for user_id in group.people:
            self._check_records(user_id, games)
        return len(games)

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
                had_it = (state.id, dm.id) in self._cards or player.ready or dm.closed or seat.left
                assert had_it, f"game {state.id}: someone never got their card"

    def _check_records(self, user_id, games):
        played = [g for g in games if g.seat_of(user_id) not in (None, *g.excused)]
        results = self.host.read("SELECT game_id FROM results WHERE user_id = ? ORDER BY 1", user_id)
        assert results == sorted((g.id,) for g in played), "a result is not recorded exactly once"
        rated = sum(not any(isinstance(p, Computer) or p.helped for p in g.players) for g in played)
        ratings = self.host.read("SELECT games FROM ratings WHERE user_id = ?", user_id)
        assert ratings == ([(rated,)] if rated else []), "a rating did not move once a game"

    def check_log(self):
        log = self.host.log.read_text()
        assert "Traceback" not in log, log[log.find("Traceback") - 200 :][:4000]
        lost = re.findall(r"game \d+: closed \((?:idle|abandoned|unreachable|unreadable)\)", log)
        assert not lost, f"closed though nobody asked: {lost}"
        assert not self.host.discord.world.violations


def _faces(message, verb):
    return [(int(b["custom_id"].rpartition(":")[2]), face_of(b)) for b in message.buttons(verb)]


def _check_messages(group, games):
    for room in group.rooms:
        for message in room.messages.values():
            holds_card = "card.png" in message.files or "Your secret card" in message.text
            helped = message.private and "stays here to help you" in message.text  # theirs to see at any time
            assert helped or not holds_card, f"game {game_of(message)}: a card is left"
        public = [message for message in room.messages.values() if not message.private]
        buttons = Counter(button["custom_id"] for message in public for button in message.buttons())
        assert max(buttons.values(), default=1) == 1, f"a message stands twice: {buttons.most_common(1)}"
        spare = [
            m.text for m in public if m.content or (m.buttons(enabled=True) and not m.buttons("rematch"))
        ]
        assert not spare, f"a spare message is left: {spare}"
    shown = [game_of(message) for message in group.room.messages.values() if message.buttons("rematch")]
    assert sorted(shown) == sorted(state.id for state in games), "a result is not shown exactly once"
