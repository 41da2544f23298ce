-- Machines that share a database share no file locks, so each process says now and then that it is alive.
CREATE TABLE processes (
    id TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

ALTER TABLE runs ADD COLUMN process TEXT;
