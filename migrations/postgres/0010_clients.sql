-- The migration of this name in ../sqlite says what the columns mean.

ALTER TABLE submissions ADD COLUMN is_client BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE submissions ADD COLUMN is_repeat BOOLEAN NOT NULL DEFAULT FALSE;

CREATE TABLE clients (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    turn          BIGINT NOT NULL,
    digest        TEXT NOT NULL,
    state         TEXT NOT NULL,
    run_bytes     BIGINT NOT NULL,
    seen_at       BIGINT NOT NULL
);

CREATE TABLE client_runs (
    submission_id BIGINT PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    machine       TEXT NOT NULL
);

CREATE TABLE client_moves (
    submission_id BIGINT NOT NULL REFERENCES client_runs ON DELETE CASCADE,
    turn          BIGINT NOT NULL,
    content       TEXT NOT NULL,
    PRIMARY KEY (submission_id, turn)
);

CREATE TABLE exposures (
    challenge_id BIGINT NOT NULL REFERENCES challenges ON DELETE CASCADE,
    user_id      BIGINT NOT NULL,
    PRIMARY KEY (challenge_id, user_id)
);
