-- The cover automaton of an Event-B machine, with its test suites.
CREATE TABLE covers (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    request    TEXT    NOT NULL, -- JSON
    machines   TEXT    NOT NULL, -- JSON: all that its project has
    earlier_id INTEGER,          -- whose table it went on from; that one may be deleted
    status     TEXT    NOT NULL,
    starts     INTEGER NOT NULL, -- how often a server has begun it
    error      TEXT,
    summary    TEXT    NOT NULL, -- JSON, null until it is done
    owner_id   INTEGER REFERENCES users,
    is_public  INTEGER NOT NULL,
    bytes      INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Apart from `covers`, because lists do not need it.
CREATE TABLE cover_contents (
    cover_id INTEGER PRIMARY KEY REFERENCES covers ON DELETE CASCADE,
    project  BLOB NOT NULL, -- a zip of its machines and contexts
    earlier  TEXT NOT NULL, -- JSON: that table, or null
    result   TEXT NOT NULL  -- JSON, null until it is done
) STRICT;
