-- The version of each algorithm that has a part in the results, as JSON. One that is not listed
-- has version 1, as all had that were stored before.
ALTER TABLE experiments ADD COLUMN versions TEXT NOT NULL DEFAULT '{}';
ALTER TABLE experiments DROP COLUMN generator_version;
ALTER TABLE experiments DROP COLUMN scorer_version;
