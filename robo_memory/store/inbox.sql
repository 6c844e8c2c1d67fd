-- All that was found. The same words have one key, and a row for each place that has them.
CREATE TABLE find (
    key TEXT NOT NULL,
    source TEXT NOT NULL,
    unit TEXT NOT NULL,
    score REAL NOT NULL,
    fields TEXT NOT NULL,     -- JSON
    PRIMARY KEY (key, source, unit)
);
CREATE INDEX find_by_unit ON find (source, unit);
-- What has been proposed. It is in the inbox while it has a find, or has been edited.
CREATE TABLE candidate (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    fields TEXT,              -- JSON: in place of the find's own
    is_edited INTEGER NOT NULL DEFAULT 0
);
-- What has been read, so that it is not read again until it changes.
CREATE TABLE harvested (
    source TEXT NOT NULL,
    unit TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (source, unit)
) WITHOUT ROWID;
