-- Of a learner that gave a model. Its trials count through learners and oracles as others do
-- through miners and strategies.
ALTER TABLE results ADD COLUMN correct INTEGER;
ALTER TABLE results ADD COLUMN learned TEXT; -- JSON
