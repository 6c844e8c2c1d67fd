-- Counting rows reads a whole index, and every search needs their number.
CREATE TABLE tally (memories INTEGER NOT NULL, work_clock INTEGER NOT NULL);
INSERT INTO tally SELECT count(*), 0 FROM memory;

ALTER TABLE memory ADD COLUMN expires_at TEXT;      -- of a scratch memory, until it is promoted
ALTER TABLE memory ADD COLUMN outcome_score REAL;   -- from 0 to 1, once it has an outcome
CREATE INDEX memory_expiring ON memory (expires_at)
WHERE expires_at IS NOT NULL AND standing IN ('provisional', 'active', 'needs_review');

-- A projection of sessions, tasks and what belongs to them. One table serves all, since every
-- command pays for reading each table's definition.
CREATE TABLE work (
    uid TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    number INTEGER,
    within TEXT,              -- the uid of its session or task
    name TEXT,
    status TEXT,
    state TEXT NOT NULL       -- JSON: all its fields
);
CREATE INDEX work_by_number ON work (family, number);
CREATE INDEX work_by_name ON work (family, name);
CREATE INDEX work_by_owner ON work (family, within);
CREATE INDEX work_by_status ON work (family, status);

-- Derived from the memories' words by an embedding model. It is never journaled or shared.
CREATE TABLE vector (
    memory_id INTEGER NOT NULL,  -- 0 for the model's backdrop
    model TEXT NOT NULL,
    digest TEXT NOT NULL,        -- of the words that were embedded
    signs TEXT NOT NULL,         -- a bit for each number, in hex
    numbers BLOB NOT NULL,       -- half precision
    PRIMARY KEY (memory_id, model)
);
CREATE INDEX vector_signs ON vector (model, memory_id, signs);
