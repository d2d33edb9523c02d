-- A row stands from a night's lobby until its last message is final. Its games are ordinary rows of `games`.
-- AUTOINCREMENT, because old messages and games carry a night's id for ever.
CREATE TABLE nights (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    snapshot TEXT NOT NULL,
    ledger TEXT
);
