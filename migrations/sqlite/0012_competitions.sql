-- Who made an entry of a competition: `user:7`, or `name:Ada` on a server without accounts.
ALTER TABLE submissions ADD COLUMN competitor TEXT;

-- When it was made or last chosen, in microseconds. A competitor's latest entry by this counts.
ALTER TABLE submissions ADD COLUMN chosen_at INTEGER NOT NULL DEFAULT 0;

-- Its results on the final instances. Nothing reads them but the statement that closes the
-- competition, which moves them to `merit` and `standing`, and that to `practice_standing`.
ALTER TABLE submissions ADD COLUMN sealed_merit REAL NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN sealed_standing TEXT NOT NULL DEFAULT 'null'; -- JSON
ALTER TABLE submissions ADD COLUMN practice_standing TEXT NOT NULL DEFAULT 'null'; -- JSON

-- How many entries each competitor has made. The count outlasts the entries.
CREATE TABLE competitors (
    challenge_id INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    competitor   TEXT    NOT NULL,
    entries      INTEGER NOT NULL,
    PRIMARY KEY (challenge_id, competitor)
) STRICT, WITHOUT ROWID;
