-- Whether a job got past "about to send": no, maybe or yes. Empty for a job of a release that did not keep track.
ALTER TABLE jobs ADD COLUMN sent TEXT NOT NULL DEFAULT '';
