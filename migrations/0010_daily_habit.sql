-- One row: the zone that the daily deal's days follow. Before it is written, they have followed UTC.
CREATE TABLE daily_calendar (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    calendar TEXT NOT NULL
);

-- 1 for a try whose player was told that it goes into its server's month and morning post. Older ones were not.
-- A try's guild_id becomes 0 when its day's lists close.
ALTER TABLE daily_tries ADD COLUMN listed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX daily_tries_by_score ON daily_tries (day, right_fields, turns, multis);

-- What each closed day gave. It is fixed then, so that forgetting one person changes nobody else's points.
CREATE TABLE daily_points (
    guild_id INTEGER NOT NULL,
    day TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    points INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day, user_id)
) WITHOUT ROWID;
CREATE INDEX daily_points_by_user ON daily_points (user_id);

-- A month is written as its first day.
CREATE TABLE champions (
    guild_id INTEGER NOT NULL,
    month TEXT NOT NULL,
    user_id INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (guild_id, month, user_id)
) WITHOUT ROWID;
CREATE INDEX champions_by_user ON champions (user_id);

-- What a server's closed days leave behind. It names nobody.
CREATE TABLE daily_servers (
    guild_id INTEGER PRIMARY KEY,
    last_played TEXT NOT NULL,  -- the latest closed day with a finisher
    streak INTEGER NOT NULL,  -- on that day
    open_month TEXT NOT NULL  -- every earlier month has had its champions
);

-- A row stands while a server's morning post is turned on.
CREATE TABLE mornings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    snapshot TEXT NOT NULL
);
