-- An experiment that runs a bundle again.
CREATE TABLE replays (
    experiment_id INTEGER PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    verdict       TEXT NOT NULL DEFAULT 'null', -- JSON, once it has been asked for after the end
    bundle        BLOB NOT NULL
) STRICT;
