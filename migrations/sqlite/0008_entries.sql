-- The mean that a leaderboard ranks by, turned so that higher is better.
ALTER TABLE submissions RENAME COLUMN f1 TO merit;

-- Whether the score of each instance was kept. With hidden references, release 0.1 kept none.
ALTER TABLE submissions ADD COLUMN is_comparable INTEGER NOT NULL DEFAULT TRUE;
UPDATE submissions SET is_comparable = FALSE WHERE status = 'done'
    AND challenge_id IN (SELECT id FROM challenges WHERE rules LIKE '%"hidden":true%');

-- Whether its models were published along with its scores.
ALTER TABLE submissions ADD COLUMN is_source_public INTEGER NOT NULL DEFAULT FALSE;

-- The instances of a submission that have been scored. All others remain to be run.
CREATE TABLE submission_instances (
    submission_id INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    entry         TEXT    NOT NULL, -- JSON: the report, which has no secret of a hidden reference
    result        TEXT    NOT NULL, -- JSON: the trial's row, which has; null from release 0.1
    seconds       REAL    NOT NULL, -- how long it held a thread
    PRIMARY KEY (submission_id, position)
) STRICT, WITHOUT ROWID;

INSERT INTO submission_instances (submission_id, position, entry, result, seconds)
SELECT submission_id, element.key, element.value, 'null', 0
FROM submission_reports, json_each(entries) AS element;

ALTER TABLE submission_reports DROP COLUMN entries;

-- An unfinished entry has no stored instances, so it begins again.
UPDATE submissions SET completed = 0, furthest = 0 WHERE status IN ('queued', 'running');
