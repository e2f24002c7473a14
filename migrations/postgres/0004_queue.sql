-- Every kind of job counts the crashes of the server alike. `starts` is how often a server has begun
-- the job and not stopped cleanly. `furthest` is the most that it had completed at any start.
ALTER TABLE experiments ADD COLUMN starts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN starts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE experiments ADD COLUMN furthest BIGINT NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN furthest BIGINT NOT NULL DEFAULT 0;
ALTER TABLE covers ADD COLUMN furthest BIGINT NOT NULL DEFAULT 0;
ALTER TABLE refactorings ADD COLUMN furthest BIGINT NOT NULL DEFAULT 0;

CREATE INDEX unfinished_submissions ON submissions (id) WHERE status IN ('queued', 'running');
CREATE INDEX unfinished_covers ON covers (id) WHERE status IN ('queued', 'running');
CREATE INDEX unfinished_refactorings ON refactorings (id) WHERE status IN ('queued', 'running');
