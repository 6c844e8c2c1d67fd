-- A cache of what took parsing or searching to work out. The key is a digest of all the inputs.
CREATE TABLE answer (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Watches.

-- Where memories apply, and their rules.

-- Checks.

-- What the gate did.
