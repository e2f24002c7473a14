-- The migration of this name in ../sqlite says what the columns mean.

ALTER TABLE submissions ADD COLUMN competitor TEXT;

ALTER TABLE submissions ADD COLUMN chosen_at BIGINT NOT NULL DEFAULT 0;

ALTER TABLE submissions ADD COLUMN sealed_merit DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE submissions ADD COLUMN sealed_standing TEXT NOT NULL DEFAULT 'null';
ALTER TABLE submissions ADD COLUMN practice_standing TEXT NOT NULL DEFAULT 'null';

CREATE TABLE competitors (
    challenge_id BIGINT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    competitor   TEXT NOT NULL,
    entries      BIGINT NOT NULL,
    PRIMARY KEY (challenge_id, competitor)
);
