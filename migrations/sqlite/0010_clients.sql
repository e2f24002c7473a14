-- Whether its learner runs elsewhere and sends requests. The queue then has nothing to do for it.
ALTER TABLE submissions ADD COLUMN is_client INTEGER NOT NULL DEFAULT FALSE;

-- Whether its owner had queried the challenge's hidden machines before. It is then not ranked.
ALTER TABLE submissions ADD COLUMN is_repeat INTEGER NOT NULL DEFAULT FALSE;

-- Where the entry of a client stands.
CREATE TABLE clients (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    turn          INTEGER NOT NULL, -- the number of its next request
    digest        TEXT    NOT NULL, -- of its latest request, by which a retry is known
    state         TEXT    NOT NULL, -- JSON: the answer to that request
    run_bytes     INTEGER NOT NULL, -- of its rows in `client_moves`
    seen_at       INTEGER NOT NULL
) STRICT;

-- The machine that a client is learning. The row goes when that run ends.
CREATE TABLE client_runs (
    submission_id INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    machine       TEXT NOT NULL -- our own JSON
) STRICT;

-- The queries and hypotheses of that run, from which it is restored.
CREATE TABLE client_moves (
    submission_id INTEGER NOT NULL REFERENCES client_runs ON DELETE CASCADE,
    turn          INTEGER NOT NULL,
    content       TEXT    NOT NULL, -- JSON
    PRIMARY KEY (submission_id, turn)
) STRICT;

-- Who has queried the fixed machines that a challenge hides. It outlasts the entry that did so.
CREATE TABLE exposures (
    challenge_id INTEGER NOT NULL REFERENCES challenges ON DELETE CASCADE,
    user_id      INTEGER NOT NULL, -- 0 on a server without accounts
    PRIMARY KEY (challenge_id, user_id)
) STRICT, WITHOUT ROWID;
