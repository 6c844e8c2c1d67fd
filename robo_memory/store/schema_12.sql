-- A cache of what took parsing or searching to work out. The key is a digest of all the inputs.
CREATE TABLE answer (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Watches. They follow a memory's anchors, which have no `watched_name`.
ALTER TABLE anchor ADD COLUMN watched_name TEXT NOT NULL DEFAULT '';
ALTER TABLE anchor ADD COLUMN may_be_gone INTEGER NOT NULL DEFAULT 0;

-- Where memories apply, and their rules. Each column is a JSON list, or empty.
ALTER TABLE memory ADD COLUMN about TEXT NOT NULL DEFAULT '';
ALTER TABLE memory ADD COLUMN forbid TEXT NOT NULL DEFAULT '';
ALTER TABLE memory ADD COLUMN require TEXT NOT NULL DEFAULT '';
CREATE INDEX memory_with_rules ON memory (id) WHERE forbid != '' OR require != '';
CREATE TABLE place (
    memory_id INTEGER NOT NULL,
    path TEXT NOT NULL,       -- an entry of `about`
    is_wide INTEGER NOT NULL, -- it is a folder or a glob
    PRIMARY KEY (memory_id, path)
) WITHOUT ROWID;
CREATE INDEX place_by_path ON place (path);
CREATE INDEX place_wide ON place (path) WHERE is_wide;

-- Checks.
CREATE INDEX evidence_with_command ON evidence (memory_id) WHERE instr(facts, '"argv"');
-- How each fared in this clone. It is never shared.
CREATE TABLE check_result (
    memory_id INTEGER NOT NULL,
    command TEXT NOT NULL,    -- JSON: its words and its folder
    code TEXT NOT NULL,       -- a digest of all the tracked files that it saw
    reach TEXT NOT NULL,      -- JSON: the files that bear on it, with their blobs
    exit_status INTEGER NOT NULL,
    output TEXT NOT NULL,
    refutes INTEGER NOT NULL,
    UNIQUE (memory_id, command, code)
);
CREATE INDEX check_result_refuting ON check_result (memory_id) WHERE refutes;

-- What the gate did.
CREATE TABLE gate_note (
    memory_id INTEGER NOT NULL,
    head TEXT NOT NULL,
    blocked INTEGER NOT NULL,
    at TEXT NOT NULL,
    doubt TEXT NOT NULL,
    reason TEXT NOT NULL,
    code TEXT NOT NULL,       -- JSON: the staged code's targets and fingerprints
    UNIQUE (memory_id, head, blocked, code)
);
