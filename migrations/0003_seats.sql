-- Snapshots are written in version 2 from here on. Older ones are upgraded as they are read.

-- Whom each finished game's snapshot names, so that erasing a person costs only what they played.
CREATE TABLE seats (
    user_id INTEGER NOT NULL,
    game_id INTEGER NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    PRIMARY KEY (user_id, game_id)
) WITHOUT ROWID;
CREATE INDEX seats_by_game ON seats (game_id);

UPDATE games SET status = 'unreadable' WHERE status = 'finished' AND NOT json_valid(CAST(snapshot AS TEXT));
CREATE INDEX unreadable_games ON games (id) WHERE status = 'unreadable';

INSERT OR IGNORE INTO seats
    SELECT json_extract(player.value, '$.user_id'), games.id
    FROM games, json_each(CASE status WHEN 'finished' THEN CAST(snapshot AS TEXT) END, '$.players') AS player
    WHERE player.type = 'object';
