-- Work that was sent in one request.
CREATE TABLE batches (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    idempotency_key TEXT UNIQUE,
    digest          TEXT NOT NULL, -- of the request, so that a key cannot be used for another
    owner_id        INTEGER REFERENCES users,
    created_at      INTEGER NOT NULL
) STRICT;

ALTER TABLE experiments ADD COLUMN batch_id INTEGER REFERENCES batches ON DELETE CASCADE;
ALTER TABLE submissions ADD COLUMN batch_id INTEGER REFERENCES batches ON DELETE CASCADE;

-- Rises whenever failed trials are taken back to be run again.
ALTER TABLE experiments ADD COLUMN attempt INTEGER NOT NULL DEFAULT 0;

CREATE INDEX experiments_by_batch ON experiments (batch_id);
CREATE INDEX submissions_by_batch ON submissions (batch_id);
