-- `process` names the Mynah that is working on a row. It may have died since.

CREATE TABLE batches (
    id TEXT PRIMARY KEY,
    plan TEXT NOT NULL,
    file TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    profile TEXT,
    process TEXT,
    started_at BIGINT NOT NULL
);

CREATE TABLE schedules (
    id TEXT PRIMARY KEY,
    plan TEXT NOT NULL,
    body TEXT NOT NULL,
    next_at BIGINT
);

-- The owner is a batch or a schedule. A job's id is also the id of its run.
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    place BIGINT NOT NULL,
    plan TEXT NOT NULL,
    vars TEXT NOT NULL,
    state TEXT NOT NULL,
    error TEXT NOT NULL,
    process TEXT,
    reported BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX jobs_by_owner ON jobs (owner, state, place);
CREATE INDEX jobs_by_place ON jobs (owner, place);
CREATE INDEX jobs_by_state ON jobs (state);
