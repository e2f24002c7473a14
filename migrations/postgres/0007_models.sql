-- The migration of this name in ../sqlite says what the columns mean.

CREATE TABLE models (
    hash TEXT PRIMARY KEY,
    json TEXT NOT NULL
);

CREATE TABLE models_of_experiments (
    work_id BIGINT NOT NULL REFERENCES experiments ON DELETE CASCADE,
    trial   BIGINT NOT NULL,
    hash    TEXT REFERENCES models,
    cause   TEXT,
    details TEXT NOT NULL,
    bytes   BIGINT NOT NULL,
    PRIMARY KEY (work_id, trial)
);

CREATE TABLE models_of_submissions (
    work_id BIGINT NOT NULL REFERENCES submissions ON DELETE CASCADE,
    trial   BIGINT NOT NULL,
    hash    TEXT REFERENCES models,
    cause   TEXT,
    details TEXT NOT NULL,
    bytes   BIGINT NOT NULL,
    PRIMARY KEY (work_id, trial)
);

CREATE INDEX experiments_by_model ON models_of_experiments (hash);
CREATE INDEX submissions_by_model ON models_of_submissions (hash);

ALTER TABLE experiments ADD COLUMN model_bytes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN model_bytes BIGINT NOT NULL DEFAULT 0;

ALTER TABLE experiments ADD COLUMN uploads TEXT NOT NULL DEFAULT '[]';
ALTER TABLE experiments ADD COLUMN made_for BIGINT;

CREATE INDEX uploads_by_experiment ON experiments (made_for) WHERE made_for IS NOT NULL;
