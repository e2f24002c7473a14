-- Models that cannot be made again quickly and surely, in our own JSON. They last as long as a
-- trial names them.
CREATE TABLE models (
    hash TEXT PRIMARY KEY,
    json TEXT NOT NULL
) STRICT;

CREATE TABLE models_of_experiments (
    work_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    trial   INTEGER NOT NULL,
    hash    TEXT REFERENCES models,
    cause   TEXT,             -- why there is no hash
    details TEXT    NOT NULL, -- JSON: a learner's rounds, or the doubts about an uploaded file
    bytes   INTEGER NOT NULL, -- its part of `model_bytes`
    PRIMARY KEY (work_id, trial)
) STRICT;

CREATE TABLE models_of_submissions (
    work_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    trial   INTEGER NOT NULL,
    hash    TEXT REFERENCES models,
    cause   TEXT,
    details TEXT    NOT NULL,
    bytes   INTEGER NOT NULL,
    PRIMARY KEY (work_id, trial)
) STRICT;

CREATE INDEX experiments_by_model ON models_of_experiments (hash);
CREATE INDEX submissions_by_model ON models_of_submissions (hash);

-- What the kept models take. It counts against the owner's quota, beside `bytes`.
ALTER TABLE experiments ADD COLUMN model_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN model_bytes INTEGER NOT NULL DEFAULT 0;

-- JSON: the sets of uploaded models among its miners. The sets themselves are in `contents`.
ALTER TABLE experiments ADD COLUMN uploads TEXT NOT NULL DEFAULT '[]';
-- The experiment from whose traces they were mined. That one may be deleted.
ALTER TABLE experiments ADD COLUMN made_for INTEGER;

CREATE INDEX uploads_by_experiment ON experiments (made_for) WHERE made_for IS NOT NULL;
