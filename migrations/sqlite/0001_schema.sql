-- Each kind of work has `owner_id`, `is_public` and `bytes`, which counts against the owner's
-- quota. Work made without accounts has no owner.

CREATE TABLE experiments (
    -- AUTOINCREMENT, so that a link to a deleted experiment never leads to another one.
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    spec              TEXT    NOT NULL, -- JSON
    status            TEXT    NOT NULL CHECK (status IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    error             TEXT,
    total             INTEGER NOT NULL, -- trials
    completed         INTEGER NOT NULL DEFAULT 0,
    failed            INTEGER NOT NULL DEFAULT 0,
    generator_version INTEGER NOT NULL,
    scorer_version    INTEGER NOT NULL,
    idempotency_key   TEXT UNIQUE,
    created_at        INTEGER NOT NULL, -- Unix seconds
    finished_at       INTEGER,
    owner_id          INTEGER REFERENCES users,
    is_public         INTEGER NOT NULL DEFAULT FALSE,
    bytes             INTEGER NOT NULL DEFAULT 0,
    systems           TEXT    NOT NULL DEFAULT '[]', -- JSON
    miners            TEXT    NOT NULL DEFAULT '[]', -- JSON
    batch_id          INTEGER REFERENCES batches ON DELETE CASCADE,
    attempt           INTEGER NOT NULL DEFAULT 0 -- rises whenever failed trials are taken back to be run again
) STRICT;

-- The stretches of trials whose results are stored. All other trials remain to be run.
CREATE TABLE chunks (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    first_trial   INTEGER NOT NULL,
    end_trial     INTEGER NOT NULL, -- one past the last
    PRIMARY KEY (experiment_id, first_trial, end_trial)
) STRICT, WITHOUT ROWID;

CREATE TABLE results (
    experiment_id    INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    -- Counts through the spec's miners first, then traces, strategies, classes and programs.
    -- Learners and oracles stand where miners and strategies do.
    trial            INTEGER NOT NULL,
    measure          INTEGER NOT NULL, -- an index into the spec's measures
    outcome          TEXT    NOT NULL,
    detail           TEXT,
    precision        REAL,
    recall           REAL,
    f1               REAL,
    exact            INTEGER,
    precision_low    REAL,
    precision_high   REAL,
    recall_low       REAL,
    recall_high      REAL,
    states           INTEGER,
    transitions      INTEGER,
    reference_states INTEGER,
    cpu_seconds      REAL,
    memory_bytes     INTEGER,
    correct          INTEGER, -- of a learner that gave a model
    learned          TEXT, -- JSON, likewise
    PRIMARY KEY (experiment_id, trial, measure)
) STRICT, WITHOUT ROWID;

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

-- It may be a miner that the server runs, and then has no scores until it is done.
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
    created_at     INTEGER NOT NULL,
    entrant        TEXT    NOT NULL DEFAULT 'null', -- JSON
    package        TEXT    REFERENCES packages, -- until it has run
    status         TEXT    NOT NULL DEFAULT 'done',
    completed      INTEGER NOT NULL DEFAULT 0, -- instances
    error          TEXT,
    batch_id       INTEGER REFERENCES batches ON DELETE CASCADE
) STRICT;

-- Apart from `submissions`, because leaderboards do not need it.
CREATE TABLE submission_reports (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    entries       TEXT NOT NULL, -- JSON
    ignored_files TEXT NOT NULL  -- JSON
) STRICT;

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

CREATE TABLE experiment_packages (
    experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    hash          TEXT    NOT NULL REFERENCES packages,
    PRIMARY KEY (experiment_id, hash)
) STRICT, WITHOUT ROWID;

-- An experiment that runs a bundle again.
CREATE TABLE replays (
    experiment_id INTEGER PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    verdict       TEXT NOT NULL DEFAULT 'null', -- JSON, once it has been asked for after the end
    bundle        BLOB NOT NULL
) STRICT;

-- Work that was sent in one request.
CREATE TABLE batches (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    idempotency_key TEXT UNIQUE,
    digest          TEXT NOT NULL, -- of the request, so that a key cannot be used for another
    owner_id        INTEGER REFERENCES users,
    created_at      INTEGER NOT NULL
) STRICT;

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

CREATE INDEX unfinished_experiments ON experiments (id) WHERE status IN ('queued', 'running');
CREATE INDEX leaderboards ON submissions (challenge_id, f1 DESC);
CREATE INDEX library_by_content ON library (hash);
CREATE INDEX experiments_by_content ON experiment_contents (hash);
CREATE INDEX miners_by_name ON miners (name, turn);
CREATE INDEX experiments_by_batch ON experiments (batch_id);
CREATE INDEX submissions_by_batch ON submissions (batch_id);
