-- Times are milliseconds since 1970. Pictures, sound and event logs are files beside the database.

CREATE TABLE plans (
    name TEXT PRIMARY KEY,
    revision BIGINT NOT NULL,
    goal TEXT NOT NULL,
    steps BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);

CREATE TABLE revisions (
    plan TEXT NOT NULL REFERENCES plans (name) ON DELETE CASCADE,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL,
    note TEXT NOT NULL,
    saved_at BIGINT NOT NULL,
    PRIMARY KEY (plan, revision)
);

CREATE TABLE recordings (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    said TEXT NOT NULL,
    started_at BIGINT NOT NULL
);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    plan TEXT NOT NULL,
    status TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    summary TEXT NOT NULL,
    followed TEXT NOT NULL,
    proposal TEXT
);

CREATE INDEX runs_by_plan ON runs (plan, started_at);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_status ON runs (status);
