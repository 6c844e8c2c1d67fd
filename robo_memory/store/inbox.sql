CREATE TABLE candidate (
    key TEXT PRIMARY KEY,
    id INTEGER UNIQUE,        -- NULL while it waits for room in the inbox
    source TEXT NOT NULL,
    unit TEXT NOT NULL,
    score REAL NOT NULL,
    is_edited INTEGER NOT NULL DEFAULT 0,
    find TEXT NOT NULL        -- JSON
);
CREATE INDEX candidate_by_unit ON candidate (source, unit);
-- What has been read, so that it is not read again until it changes.
CREATE TABLE harvested (
    source TEXT NOT NULL,
    unit TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (source, unit)
) WITHOUT ROWID;
-- An id is never given twice, and a candidate that comes back gets its own again.
CREATE TABLE numbering (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE);
