-- The migration of this name in ../sqlite says what the columns mean.

ALTER TABLE submissions RENAME COLUMN f1 TO merit;

ALTER TABLE submissions ADD COLUMN is_comparable BOOLEAN NOT NULL DEFAULT TRUE;
UPDATE submissions SET is_comparable = FALSE WHERE status = 'done'
    AND challenge_id IN (SELECT id FROM challenges WHERE rules LIKE '%"hidden":true%');

ALTER TABLE submissions ADD COLUMN is_source_public BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE submission_instances (
    submission_id BIGINT NOT NULL REFERENCES submissions ON DELETE CASCADE,
    position      BIGINT NOT NULL,
    entry         TEXT NOT NULL,
    result        TEXT NOT NULL,
    seconds       DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (submission_id, position)
);

INSERT INTO submission_instances (submission_id, position, entry, result, seconds)
SELECT submission_id, element.number - 1, CAST(element.value AS TEXT), 'null', 0
FROM submission_reports,
     json_array_elements(CAST(entries AS JSON)) WITH ORDINALITY AS element (value, number);

ALTER TABLE submission_reports DROP COLUMN entries;

UPDATE submissions SET completed = 0, furthest = 0 WHERE status IN ('queued', 'running');
