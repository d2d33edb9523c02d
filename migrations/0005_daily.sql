-- One row, made when the first daily deal is asked for. Every day's deal follows from it.
CREATE TABLE daily_secret (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret TEXT NOT NULL
);

-- Written with the game itself. The score is NULL unless the try was played to its end.
-- The game has no foreign key, since one that ends with no result is deleted and its try stays used.
CREATE TABLE daily_tries (
    user_id INTEGER NOT NULL,
    day TEXT NOT NULL,
    game_id INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    right_fields INTEGER,
    multis INTEGER,
    turns INTEGER,
    PRIMARY KEY (user_id, day)
) WITHOUT ROWID;
CREATE INDEX daily_tries_by_server ON daily_tries (guild_id, day);

-- A keyed hash for each try, kept for its day only. It outlasts /pstro forget, which would otherwise
-- give a second try to someone who has seen the deal.
CREATE TABLE daily_marks (
    day TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (day, mark)
) WITHOUT ROWID;
