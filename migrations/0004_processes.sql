-- Machines that share a database share no file locks, so each process says now and then that it is alive.
CREATE TABLE processes (
    id TEXT PRIMARY KEY,
    seen_at BIGINT NOT NULL
);

ALTER TABLE runs ADD COLUMN process TEXT;

-- A hash of a batch row's cells, by which the row is known in a later sheet. Empty if this job was never to be run.
ALTER TABLE jobs ADD COLUMN cells TEXT NOT NULL DEFAULT '';
