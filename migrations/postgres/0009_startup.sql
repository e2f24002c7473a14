-- The part of `cpu_seconds` before a miner opened its traces. Earlier results lack it.
ALTER TABLE results ADD COLUMN startup_seconds DOUBLE PRECISION;
