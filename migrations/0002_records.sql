-- One row for each person in each finished game. Its key is what makes a second recording impossible.
CREATE TABLE results (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    game_id INTEGER NOT NULL,
    right_colours INTEGER NOT NULL,
    placed_colours INTEGER NOT NULL,
    recalled INTEGER NOT NULL,
    chances INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, game_id)
) WITHOUT ROWID;
CREATE INDEX results_by_user ON results (user_id);

-- Running totals, so that /pstro stats costs the same however much someone has played.
-- The category is 'variant:easy', 'level:hard' and so on.
CREATE TABLE tallies (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    category TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    right_colours INTEGER NOT NULL,
    placed_colours INTEGER NOT NULL,
    recalled INTEGER NOT NULL,
    chances INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, category)
) WITHOUT ROWID;
CREATE INDEX tallies_by_user ON tallies (user_id);

CREATE TABLE ratings (
    guild_id INTEGER NOT NULL,
    user_id INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    points INTEGER NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
CREATE INDEX ratings_in_order ON ratings (guild_id, points DESC, user_id);
CREATE INDEX ratings_by_user ON ratings (user_id);

-- NULL means that the server has not chosen.
CREATE TABLE guild_defaults (
    guild_id INTEGER PRIMARY KEY,
    variant TEXT,
    hourglass INTEGER,
    turn_timer INTEGER,
    language TEXT
);

CREATE TABLE departures (
    guild_id INTEGER PRIMARY KEY,
    departed_at REAL NOT NULL
);
