-- What the process of an uploaded oracle used.
ALTER TABLE results ADD COLUMN oracle_cpu_seconds DOUBLE PRECISION;
ALTER TABLE results ADD COLUMN oracle_memory_bytes BIGINT;
