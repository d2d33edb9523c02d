-- AUTOINCREMENT, because old messages carry a game's id for ever and it must not be used again.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('open', 'finished', 'closed', 'unreadable')),
    snapshot_version INTEGER NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE UNIQUE INDEX one_open_game_a_channel ON games (channel_id) WHERE status = 'open';
CREATE INDEX games_by_guild ON games (guild_id);

-- Append only. The dice are moves too, so a game replays without a random generator.
CREATE TABLE moves (
    game_id INTEGER NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    move TEXT NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;

-- Which Discord messages show a game. A row stands from the lobby until the last message is final,
-- so these are the games to load at start.
CREATE TABLE ledgers (
    game_id INTEGER PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE,
    ledger TEXT
);
