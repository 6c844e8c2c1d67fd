-- Tells this history from one that was dropped, whose episodes had the same ids.
CREATE TABLE identity (name TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(8))));
CREATE TABLE bookmark (
    name TEXT PRIMARY KEY,
    version TEXT NOT NULL,    -- of the conversation, once all of it has been read
    position TEXT NOT NULL    -- JSON, which only its reader understands
) WITHOUT ROWID;
CREATE TABLE episode (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,  -- a resumed or forked conversation repeats its past
    agent TEXT NOT NULL,
    conversation TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER,
    role TEXT NOT NULL,
    time TEXT,
    text TEXT NOT NULL
);
CREATE VIRTUAL TABLE episode_text USING fts5(terms, content='', tokenize='ascii');
