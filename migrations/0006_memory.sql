-- What a plan has done. An entry that is not done was about to be sent when its run ended.
CREATE TABLE memory (
    plan TEXT NOT NULL,
    key TEXT NOT NULL,
    is_done BIGINT NOT NULL,
    run TEXT NOT NULL,
    at BIGINT NOT NULL,
    PRIMARY KEY (plan, key)
);

-- The further rows of the sheet that are lines of a job's run, as a JSON list.
ALTER TABLE jobs ADD COLUMN lines TEXT NOT NULL DEFAULT '[]';

-- The run that did a job's row, if that was not its own.
ALTER TABLE jobs ADD COLUMN earlier TEXT NOT NULL DEFAULT '';
