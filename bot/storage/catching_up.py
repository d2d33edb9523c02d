"""Fits a backup to what has happened since it was made: decides which games and nights go on, and which end.

`ours` is the backup's record of a game or a night, and `theirs` that of the database which it replaces.
"""

import sqlite3
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from bot.engine.state import S
from bot.night import rounds
from bot.night.state import EarlyEnd, NightDraft, NightState, Stage
from bot.storage.files import writing
from bot.storage.numbering import skip_used_numbers
from bot.storage.restored_mornings import catch_up_mornings
from bot.storage.unsettled import (
    Stored,
    StoredLedger,
    Unsettled,
    UnsettledGames,
    UnsettledNights,
    holds_a_card,
    newest_message,
    shows_result,
)
from bot.table.kinds import NightGame
from bot.table.phases import Closing, Phase
from bot.table.players import Person
from bot.table.state import TableState
from bot.table.time_limits import PAUSE_SECONDS, longest_wait

UNSURE = "restored"  # true in the ledger of a game that goes on, though it may have ended since the backup
_FIRST_FORMAT_WITH_DAILY = 5


def catch_up(backup: Path, old: sqlite3.Connection | None, age: float, *, undoing: bool = False) -> None:
    """Rewrite a copy of a backup that is `age` seconds old, so that a bot can start on it. Its format stays.

    `old` is the database that it replaces, if that can be read. `undoing` says that a restore set it aside.
    """
    with writing(backup) as connection:
        connection.execute("PRAGMA foreign_keys = ON")
        with connection:
            skip_used_numbers(connection, old)
            games, nights = UnsettledGames(connection), UnsettledNights(connection)
            ended_nights = _catch_up_nights(nights, UnsettledNights(old) if old else None)
            old_games = UnsettledGames(old) if old else None
            unsure = not (old and undoing)  # nobody plays on in a file that is set aside, however old it is
            _catch_up_games(games, old_games, ended_nights, age if unsure else 0, unsure=unsure)
            if old and old_games and min(games.format, old_games.format) >= _FIRST_FORMAT_WITH_DAILY:
                _keep_daily_tries_used(connection, old)
            catch_up_mornings(connection, old)
        connection.execute("PRAGMA journal_mode = WAL")  # so that no start takes it for a backup again


def close_overdue(connection: sqlite3.Connection, now: float) -> None:
    """Close the unsure games that would have given up waiting by now, and commit.

    This goes by a game's own times, because copying or uploading a backup gives its file a new date.
    """
    if not connection.execute("SELECT 1 FROM ledgers WHERE instr(ledger, ?)", (f'"{UNSURE}"',)).fetchall():
        return  # as at nearly every start, which then reads no snapshot twice
    games = UnsettledGames(connection)
    with connection:
        for game in games.found.values():
            state = game.state
            idle_since = state.deadline - (longest_wait(state) if state.phase is Phase.PLAYING else 0)
            if game.ledger.get(UNSURE) and not state.over and now - idle_since > _patience(state):
                _end(games, game, None, _closed_game)


def _catch_up_nights(nights: UnsettledNights, old: UnsettledNights | None) -> set[int]:
    """End every night that may have moved on, since it would open its threads again. Give their ids."""
    ended = set(nights.found)
    if nights.format >= nights.FIRST_FORMAT:
        for ours, theirs in _pair_up(nights, old):
            if ours and theirs and theirs.state in (ours.state, _closed_night(ours.state)):
                nights.put_ledger(ours.state.id, _newer_ledger(ours, theirs))
                ended.remove(ours.state.id)
            elif theirs and theirs.state.stage is Stage.ANNOUNCED:  # it has no game that could be repeated
                nights.put(theirs.state)
                nights.put_ledger(theirs.state.id, theirs.ledger)
            elif ours and ours.state.over and theirs is None:  # its last message may have been posted since
                nights.drop(ours.state.id)
            else:
                _end(nights, ours, theirs, _closed_night)
    return ended


def _catch_up_games(
    games: UnsettledGames, old: UnsettledGames | None, ended_nights: set[int], age: float, *, unsure: bool
) -> None:
    for ours, theirs in _pair_up(games, old):
        if ours and _only_awaits_news(ours, ended_nights):  # how its night really ended is not known
            games.drop(ours.state.id)
        elif ours and ours.state.phase is Phase.FINISHED:  # its result stands, and only its messages are due
            games.put_ledger(ours.state.id, _newer_ledger(ours, theirs))
        elif ours and _goes_on(ours.state, theirs.state if theirs else None, ended_nights, age):
            # A backup of an older format may be for an older release, which cannot read a newer ledger.
            ledger = _newer_ledger(ours, theirs if old and old.format <= games.format else None)
            if ours.state.game is None:  # seats may change in a lobby
                ledger = ledger | {"closed_dms": [], "had_a_look": []}
            if theirs.ledger.get(UNSURE) if theirs else unsure:
                ledger = ledger | {UNSURE: True}
            games.put_ledger(ours.state.id, ledger)
        else:
            _end(games, ours, theirs, _closed_game)


def _only_awaits_news(game: Stored[TableState], ended_nights: set[int]) -> bool:
    """Say whether this game's end has been shown, and it is part of one of these nights."""
    shown = shows_result(game.ledger) or (game.state.phase is Phase.CLOSED and not holds_a_card(game.ledger))
    return shown and _is_part_of(game.state, ended_nights)


def _is_part_of(game: TableState, nights: set[int]) -> bool:
    return isinstance(game.kind, NightGame) and game.kind.night in nights


def _goes_on(ours: TableState, theirs: TableState | None, ended_nights: set[int], age: float) -> bool:
    if ours.over or _is_part_of(ours, ended_nights):
        return False
    if theirs is None:
        return age <= _patience(ours)
    return theirs == _closed_game(ours) or not (theirs.over or _seated_differently(ours, theirs))


def _patience(state: TableState) -> float:
    """Give the seconds for which a game waits for its players before it closes."""
    return state.kind.untimed_wait or PAUSE_SECONDS


def _seated_differently(ours: TableState, theirs: TableState) -> bool:
    """Say whether a lobby was dealt again to other people, so that a seat's DM would be someone else's."""
    both_dealt = ours.game is not None and theirs.game is not None
    return both_dealt and any(
        isinstance(one, Person) and isinstance(other, Person) and one.user_id != other.user_id
        for one, other in zip(ours.players, theirs.players, strict=False)
    )


def _pair_up(
    backup: Unsettled[S], old: Unsettled[S] | None
) -> Iterator[tuple[Stored[S] | None, Stored[S] | None]]:
    """Yield both records of each game or night, except those that either database has settled.

    One that the old database has settled is dropped from the backup.
    """
    theirs = old.found if old else {}
    for number in sorted((backup.found.keys() | theirs.keys()) - backup.unreadable):
        if old and old.has_settled(number):
            backup.drop(number)
        elif not backup.has_settled(number):
            yield backup.found.get(number), theirs.get(number)


def _newer_ledger(ours: Stored[S] | None, theirs: Stored[S] | None) -> StoredLedger:
    return max((each.ledger for each in (theirs, ours) if each), key=newest_message)


def _end(
    backup: Unsettled[S], ours: Stored[S] | None, theirs: Stored[S] | None, closed: Callable[[S], S]
) -> None:
    """Store the newest that is known of a game or a night as closed, for the start to tidy its messages."""
    newest = max((each for each in (theirs, ours) if each), key=lambda each: each.state.revision)
    state, ledger = closed(newest.state), _newer_ledger(ours, theirs)
    if shows_result(ledger):  # closing it would delete the result
        backup.drop(state.id)
        return
    # The old database's state keeps its revision, by which an undo knows that it was only closed. The
    # backup's must not, or the same restore run again would look like an undo.
    if newest is ours and state != newest.state:
        state = replace(state, revision=state.revision + 1)
    backup.put(state)
    backup.put_ledger(state.id, {key: value for key, value in ledger.items() if key != UNSURE})


def _closed_game(state: TableState) -> TableState:
    return (
        state if state.phase is Phase.CLOSED else replace(state, phase=Phase.CLOSED, closing=Closing.RESTORED)
    )


def _closed_night(state: NightState) -> NightState:
    if state.over:  # its last message is true as it is
        return state
    draft = NightDraft(state, 0, Random())
    rounds.end_early(draft, EarlyEnd.RESTORED)
    rounds.call_off(draft, range(len(state.tables)))
    return draft.state


def _keep_daily_tries_used(backup: sqlite3.Connection, old: sqlite3.Connection) -> None:
    """Carry over the marks of used tries, which name nobody, and the secret that they are made with."""
    for table in ("daily_secret", "daily_marks"):
        rows = old.execute(f"SELECT * FROM {table}")
        backup.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?)", rows)
