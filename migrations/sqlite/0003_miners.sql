-- The files of uploaded miners. They last as long as anything below names them.
CREATE TABLE packages (
    hash TEXT PRIMARY KEY,
    zip  BLOB NOT NULL
) STRICT;

-- A row for each version.
CREATE TABLE miners (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    hash       TEXT    NOT NULL REFERENCES packages,
    manifest   TEXT    NOT NULL, -- JSON
    turn       INTEGER NOT NULL, -- rises with each upload, also that of a version that is here already
    owner_id   INTEGER REFERENCES users,
    is_public  INTEGER NOT NULL,
    bytes      INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX miners_by_name ON miners (name, turn);

ALTER TABLE experiments ADD COLUMN miners TEXT NOT NULL DEFAULT '[]'; -- JSON

CREATE TABLE experiment_packages (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    hash          TEXT    NOT NULL REFERENCES packages,
    PRIMARY KEY (experiment_id, hash)
) STRICT, WITHOUT ROWID;

-- A submission may be a miner that the server runs. It has no scores until it is done.
ALTER TABLE submissions ADD COLUMN entrant   TEXT    NOT NULL DEFAULT 'null'; -- JSON
ALTER TABLE submissions ADD COLUMN package   TEXT    REFERENCES packages;     -- until it has run
ALTER TABLE submissions ADD COLUMN status    TEXT    NOT NULL DEFAULT 'done';
ALTER TABLE submissions ADD COLUMN completed INTEGER NOT NULL DEFAULT 0;      -- instances
ALTER TABLE submissions ADD COLUMN error     TEXT;
