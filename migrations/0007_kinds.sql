-- Snapshots are written in version 3 from here on. Older ones are upgraded as they are read.

-- A rematch's snapshot also names earlier winners who sat it out. They need a row for erasure, but did not play.
ALTER TABLE seats ADD COLUMN played INTEGER NOT NULL DEFAULT 1;
UPDATE seats SET played = 0 WHERE EXISTS (
    SELECT 1 FROM games WHERE id = game_id
        AND json_valid(CAST(snapshot AS TEXT))
        AND NOT instr(snapshot, '"user_id":' || user_id || ',')
);
