"""Fills a stopped bot's database with copies of the finished game in it."""

import sqlite3
from contextlib import closing

from harness.loopback.world import GUILD_ID

PLAYERS = 20_000  # all on one server
REGULAR = 1  # the user id of someone who played in a fifth of the games


def fill(path, games):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"""
            PRAGMA synchronous = OFF;
            BEGIN;
            CREATE TEMP TABLE copies AS
                WITH RECURSIVE n(id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM n WHERE id < {games})
                SELECT id FROM n;
            INSERT INTO games SELECT copies.id, guild_id, channel_id, status, snapshot_version, snapshot,
                ended_on FROM copies, games WHERE games.id = 1;
            CREATE TEMP TABLE log AS SELECT number, move FROM moves;
            INSERT INTO moves SELECT id, number, move FROM copies CROSS JOIN log;
            INSERT INTO results
                SELECT {GUILD_ID}, iif(id % 5, 2 + id % {PLAYERS}, {REGULAR}), id, id % 9, 9, id % 7, 7
                FROM copies
                UNION ALL SELECT {GUILD_ID}, 2 + (id + 1) % {PLAYERS}, id, id % 8, 9, id % 6, 7 FROM copies;
            INSERT OR IGNORE INTO seats SELECT user_id, game_id, 1 FROM results;
            INSERT INTO tallies
                SELECT guild_id, user_id, 'variant:hard', count(*), count(*) / 2,
                    sum(right_colours), sum(placed_colours), sum(recalled), sum(chances)
                FROM results WHERE game_id > 1 GROUP BY user_id;
            INSERT OR IGNORE INTO ratings
                SELECT guild_id, user_id, 25, 5, 900 + user_id * 7919 % 1000, games, wins FROM tallies;
            COMMIT;
        """)
