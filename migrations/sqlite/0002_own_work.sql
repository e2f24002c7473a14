CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE users (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    name            TEXT    NOT NULL UNIQUE, -- in lower case
    password_hash   TEXT    NOT NULL,        -- Argon2, as a PHC string
    is_admin        INTEGER NOT NULL,
    is_disabled     INTEGER NOT NULL DEFAULT FALSE,
    quota_megabytes INTEGER NOT NULL
) STRICT;

-- Sessions, API tokens and invitations. Only the SHA-256 of each secret is kept.
CREATE TABLE credentials (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    secret_hash TEXT    NOT NULL UNIQUE,
    kind        TEXT    NOT NULL CHECK (kind IN ('session', 'token', 'invitation')),
    user_id     INTEGER NOT NULL REFERENCES users,
    label       TEXT    NOT NULL,
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER
) STRICT;

-- All four kinds of work have `owner_id`, `is_public` and `bytes`, which counts against the
-- owner's quota. Work made without accounts has no owner.
ALTER TABLE experiments ADD COLUMN owner_id  INTEGER REFERENCES users;
ALTER TABLE experiments ADD COLUMN is_public INTEGER NOT NULL DEFAULT FALSE;
ALTER TABLE experiments ADD COLUMN bytes     INTEGER NOT NULL DEFAULT 0;
ALTER TABLE experiments ADD COLUMN systems   TEXT    NOT NULL DEFAULT '[]'; -- JSON

-- Automata and traces in our own JSON. They last as long as the library or an experiment has them.
CREATE TABLE contents (
    hash TEXT PRIMARY KEY,
    json TEXT NOT NULL
) STRICT;

CREATE TABLE experiment_contents (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    hash          TEXT    NOT NULL REFERENCES contents,
    PRIMARY KEY (experiment_id, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE library (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT    NOT NULL,
    hash       TEXT    NOT NULL REFERENCES contents,
    inspection TEXT    NOT NULL, -- JSON: what was read from the upload, and what was assumed
    owner_id   INTEGER REFERENCES users,
    is_public  INTEGER NOT NULL,
    bytes      INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE challenges (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    rules      TEXT    NOT NULL, -- JSON
    owner_id   INTEGER REFERENCES users,
    is_public  INTEGER NOT NULL,
    bytes      INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE instances (
    challenge_id INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    traces       TEXT    NOT NULL, -- our own JSON
    reference    TEXT    NOT NULL, -- our own JSON
    PRIMARY KEY (challenge_id, position)
) STRICT;

CREATE TABLE submissions (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    challenge_id   INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    name           TEXT    NOT NULL,
    is_baseline    INTEGER NOT NULL,
    f1             REAL    NOT NULL,
    standing       TEXT    NOT NULL, -- JSON
    scorer_version INTEGER NOT NULL,
    owner_id       INTEGER REFERENCES users,
    is_public      INTEGER NOT NULL,
    bytes          INTEGER NOT NULL,
    created_at     INTEGER NOT NULL
) STRICT;

-- Apart from `submissions`, because leaderboards do not need it.
CREATE TABLE submission_reports (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    entries       TEXT NOT NULL, -- JSON
    ignored_files TEXT NOT NULL  -- JSON
) STRICT;

CREATE INDEX leaderboards ON submissions (challenge_id, f1 DESC);
CREATE INDEX library_by_content ON library (hash);
CREATE INDEX experiments_by_content ON experiment_contents (hash);
