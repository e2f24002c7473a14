-- The values of the metrics that have no columns of their own, as JSON. NULL if there are none.
ALTER TABLE results ADD COLUMN further_metrics TEXT;
-- The last of them, turned so that higher is better. Trials are listed by it.
ALTER TABLE results ADD COLUMN merit DOUBLE PRECISION;
