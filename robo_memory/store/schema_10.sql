-- History: the data itself. Everything else can be rebuilt from it, or is a cache.
CREATE TABLE event (
    seq INTEGER PRIMARY KEY,  -- order of arrival in this store
    id TEXT NOT NULL UNIQUE,
    uid TEXT NOT NULL,        -- the memory
    kind TEXT NOT NULL,
    actor TEXT NOT NULL,
    at TEXT NOT NULL,
    clock INTEGER NOT NULL,
    parents TEXT NOT NULL,    -- event ids, separated by spaces
    reason TEXT,
    payload TEXT NOT NULL,    -- JSON
    extra TEXT,               -- JSON: fields of a later version
    origin TEXT NOT NULL,     -- how it came into this store
    number INTEGER            -- of the memory or evidence that it creates
);
CREATE INDEX event_by_memory ON event (uid);
CREATE UNIQUE INDEX event_by_number ON event (kind, number) WHERE number IS NOT NULL;
CREATE TRIGGER event_is_never_updated BEFORE UPDATE ON event
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;
CREATE TRIGGER event_is_never_deleted BEFORE DELETE ON event
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;

CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The projection.
CREATE TABLE memory (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    scope TEXT NOT NULL,
    statement TEXT NOT NULL,
    why_it_matters TEXT,
    assumptions TEXT,
    confidence TEXT NOT NULL,
    importance INTEGER NOT NULL,
    tags TEXT NOT NULL,       -- separated by commas
    private INTEGER NOT NULL,
    standing TEXT NOT NULL,   -- the status, but for drift and age
    standing_reason TEXT,
    conflicts TEXT NOT NULL,  -- fields edited concurrently, separated by commas
    evidence_strength REAL NOT NULL,
    anchor_count INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    created_by TEXT NOT NULL,
    last_verified_at TEXT NOT NULL,
    details TEXT
);
CREATE INDEX memory_by_standing ON memory (standing);
CREATE INDEX memory_in_conflict ON memory (id) WHERE conflicts != '';
CREATE INDEX memory_by_type ON memory (type, importance, evidence_strength, standing);
CREATE INDEX memory_unanchored_by_age ON memory (last_verified_at) WHERE anchor_count = 0;

CREATE TABLE anchor (
    memory_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    selector TEXT NOT NULL,
    versions TEXT NOT NULL,   -- JSON: every fingerprint at which it was verified
    PRIMARY KEY (memory_id, position)
) WITHOUT ROWID;
CREATE INDEX anchor_by_path ON anchor (path);
CREATE INDEX anchor_spanning_files ON anchor (kind, path) WHERE kind IN ('directory', 'glob');

CREATE TABLE evidence (
    memory_id INTEGER NOT NULL,
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,        -- the event that added it
    kind TEXT NOT NULL,
    description TEXT NOT NULL,
    command TEXT,
    expected_outcome TEXT,
    ref TEXT,
    status TEXT NOT NULL,
    created_at TEXT NOT NULL,
    created_by TEXT NOT NULL,
    checked_at TEXT,
    content TEXT,
    facts TEXT NOT NULL       -- JSON: what roco itself saw of a run or a file
);
CREATE INDEX evidence_by_memory ON evidence (memory_id);

CREATE TABLE link (
    memory_id INTEGER NOT NULL,
    link_type TEXT NOT NULL,
    to_uid TEXT NOT NULL,     -- a uid, since that memory may not have arrived
    created_at TEXT NOT NULL,
    outlives INTEGER NOT NULL,  -- the memory was found to hold although the other is retired
    PRIMARY KEY (memory_id, link_type, to_uid)
) WITHOUT ROWID;
CREATE INDEX link_by_destination ON link (to_uid);

CREATE TABLE tag (
    memory_id INTEGER NOT NULL,
    tag TEXT NOT NULL,
    PRIMARY KEY (memory_id, tag)
) WITHOUT ROWID;
CREATE INDEX tag_by_name ON tag (tag);

-- Terms arrive split, folded and stemmed, and are ranked outside SQLite.
CREATE VIRTUAL TABLE memory_text USING fts5 (
    statement, context, tokenize = 'ascii', detail = none, columnsize = 0
);
CREATE VIRTUAL TABLE memory_term USING fts5vocab (memory_text, row);

-- What this clone has seen. It is never shared.
CREATE TABLE usage (
    memory_id INTEGER PRIMARY KEY,
    use_count INTEGER NOT NULL,
    last_used_at TEXT NOT NULL
);
CREATE TABLE observation (
    memory_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    at TEXT NOT NULL,
    reason TEXT,
    worktree TEXT NOT NULL,
    head TEXT
);
CREATE INDEX observation_by_memory ON observation (memory_id);
CREATE TABLE excerpt (
    blob TEXT PRIMARY KEY,
    code BLOB NOT NULL        -- zlib: a verified file, for a diff once git has dropped it
);

-- Caches, keyed by content.
CREATE TABLE shared_file (
    blob TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (blob, name)
) WITHOUT ROWID;
CREATE TABLE shared_event (
    blob TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (id, blob)
) WITHOUT ROWID;
CREATE INDEX shared_event_by_file ON shared_event (blob);
-- Versions of the shared folder all of whose events are in this store.
CREATE TABLE shared_tree (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE fingerprint (
    blob TEXT NOT NULL,
    method TEXT NOT NULL,
    part TEXT NOT NULL,
    fingerprint TEXT,         -- NULL: the blob has no such part
    spans TEXT NOT NULL,      -- first and last lines, separated by spaces
    blank INTEGER NOT NULL,
    PRIMARY KEY (blob, method, part)
) WITHOUT ROWID;
CREATE TABLE survey (
    worktree TEXT PRIMARY KEY,
    tree TEXT NOT NULL,
    seq INTEGER NOT NULL,
    method TEXT NOT NULL
) WITHOUT ROWID;
-- The anchors that, in a survey's tree, do not hold or hold somewhere else.
CREATE TABLE sighting (
    worktree TEXT NOT NULL,
    memory_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    state TEXT NOT NULL,
    path TEXT NOT NULL,
    displaced INTEGER NOT NULL,
    flagged INTEGER NOT NULL,
    PRIMARY KEY (worktree, memory_id, position)
) WITHOUT ROWID;
CREATE INDEX sighting_displaced ON sighting (worktree, path) WHERE displaced;
