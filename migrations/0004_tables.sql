ALTER TABLE guild_defaults ADD COLUMN thread INTEGER;
ALTER TABLE guild_defaults ADD COLUMN coordinates INTEGER;

-- For `pstro usage`. Days are UTC dates, such as 2026-01-31.
CREATE TABLE usage (
    day TEXT PRIMARY KEY,
    begun INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0,
    abandoned INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
ALTER TABLE games ADD COLUMN ended_on TEXT;
CREATE INDEX games_by_day ON games (ended_on) WHERE ended_on IS NOT NULL;

-- Saves a request for each card. A DM's channel belongs to one bot, and a host may change to another.
CREATE TABLE dm_channels (
    user_id INTEGER PRIMARY KEY,
    bot_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL
);
