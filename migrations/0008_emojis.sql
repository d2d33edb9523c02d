-- The bot's own emojis that are in use, so that a start can draw with them before it has asked Discord.
CREATE TABLE emojis (
    bot_id INTEGER NOT NULL,
    sign TEXT NOT NULL,  -- what it shows, such as red or A1
    name TEXT NOT NULL,
    emoji_id TEXT NOT NULL,
    PRIMARY KEY (bot_id, sign)
) WITHOUT ROWID;
