-- What a fact names in the code, as JSON.
ALTER TABLE memories ADD COLUMN anchors TEXT;

-- A process of format 1 that is still running must stop: an erasure would miss what it wrote, its indexes would miss
-- erasures, and it would take a row with anchors for damage. It reads positions before it uses a shard, so that name
-- goes to a view that fails. Only a trigger can RAISE, but the error for a bad JSON path also quotes a message.
ALTER TABLE positions RENAME TO commits;
CREATE VIEW positions (place, token, checksum) AS SELECT 0, 0, 0
    WHERE json_extract('{}', 'the store is not damaged: a newer Loam has upgraded it, so restart this process');

-- Whether a commit made its shard's earlier positions unknown, as an erasure does. An index at one of them is out of
-- date, but a peer can go on from it.
ALTER TABLE commits ADD COLUMN forgets INTEGER NOT NULL DEFAULT 0;
CREATE INDEX commits_forgetting ON commits (place) WHERE forgets;

-- With the id first, nearly every comparison ends at the first column, which is SQLite's quick path.
DROP INDEX memories_id;
CREATE UNIQUE INDEX memories_id ON memories (id, tenant);

CREATE TABLE erasures (
    place    INTEGER PRIMARY KEY, -- the place of the erasure
    seq      INTEGER NOT NULL,    -- this and the next are the memory's
    id       TEXT NOT NULL,
    checksum INTEGER
) STRICT;

-- One row for each use that was added or renewed. These places are counted apart from those of writes.
CREATE TABLE use_positions (
    place    INTEGER PRIMARY KEY CHECK (place & 0xffffffff != 0),
    token    INTEGER NOT NULL,
    seq      INTEGER NOT NULL, -- the memory's
    checksum INTEGER
) STRICT;

-- Has a row while the file may hold the stale copies of rows that format 1 left in free space.
CREATE TABLE pending_rewrite (format INTEGER NOT NULL) STRICT;

INSERT INTO pending_rewrite SELECT user_version FROM pragma_user_version WHERE user_version = 1;

-- What the memories in each block of places refer to, as hashes of package mention. An erasure looks here for their traces.
CREATE TABLE mentions (
    block INTEGER NOT NULL,
    hash  INTEGER NOT NULL,
    PRIMARY KEY (block, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE state_mentions (
    tenant TEXT NOT NULL,
    kind   TEXT NOT NULL,
    key    TEXT NOT NULL,
    hash   INTEGER NOT NULL,
    PRIMARY KEY (tenant, kind, key, hash)
) STRICT, WITHOUT ROWID;

CREATE INDEX mentions_hash ON mentions (hash);
CREATE INDEX state_mentions_hash ON state_mentions (hash);
CREATE INDEX uses_user ON uses (user) WHERE user != '';
CREATE INDEX states_user ON states (user, tenant) WHERE user != '';
