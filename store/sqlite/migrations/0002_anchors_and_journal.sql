-- What a fact names in the code, as JSON.
ALTER TABLE memories ADD COLUMN anchors TEXT;

-- Whether a commit made its shard's earlier positions unknown, as an erasure does. An index at one of them is out of
-- date, but a peer can go on from it. A process of format 1 that is still running cannot fill this column, so its
-- writes fail. They would have no mentions, and an erasure would miss them.
ALTER TABLE positions ADD COLUMN forgets INTEGER NOT NULL DEFAULT 0;
CREATE INDEX positions_forgetting ON positions (place) WHERE forgets;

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
