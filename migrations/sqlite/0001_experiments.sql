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
    finished_at       INTEGER
) STRICT;

CREATE INDEX unfinished_experiments ON experiments (id) WHERE status IN ('queued', 'running');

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
    PRIMARY KEY (experiment_id, trial, measure)
) STRICT, WITHOUT ROWID;
