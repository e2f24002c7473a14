-- The check of a Z specification against its refactoring.
CREATE TABLE refactorings (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    options    TEXT    NOT NULL, -- JSON
    status     TEXT    NOT NULL,
    starts     INTEGER NOT NULL, -- how often a server has begun it
    error      TEXT,
    report     TEXT    NOT NULL, -- JSON, null until it is done
    owner_id   INTEGER REFERENCES users,
    is_public  INTEGER NOT NULL,
    bytes      INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Apart from `refactorings`, because lists do not need it.
CREATE TABLE refactoring_requests (
    refactoring_id INTEGER PRIMARY KEY REFERENCES refactorings ON DELETE CASCADE,
    request        TEXT NOT NULL -- JSON, with the documents
) STRICT;
