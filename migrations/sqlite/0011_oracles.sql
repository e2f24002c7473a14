-- What the process of an uploaded oracle used.
ALTER TABLE results ADD COLUMN oracle_cpu_seconds REAL;
ALTER TABLE results ADD COLUMN oracle_memory_bytes INTEGER;
