-- Times are microseconds since the Unix epoch. An unset value is NULL. A checksum is that
-- of package sqlrow, and covers what SQLite cannot check against an index.

CREATE TABLE store (
    id         TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

INSERT INTO store VALUES (lower(hex(randomblob(8))), unixepoch() * 1000000);

CREATE INDEX store_copy ON store (id, created_at);

CREATE TABLE shards (
    id      INTEGER PRIMARY KEY,
    tenant  TEXT NOT NULL,
    user    TEXT NOT NULL,
    session TEXT NOT NULL,
    scope   TEXT NOT NULL,
    UNIQUE (tenant, user, session, scope)
) STRICT;

-- A "place" is shard << 32 | seq. Keyed by it, a shard's rows lie together and
-- in order, so the feed of new memories needs no index of its own.

-- One row for each commit to a shard. The last is the shard's position.
CREATE TABLE positions (
    place    INTEGER PRIMARY KEY,
    token    INTEGER NOT NULL,
    checksum INTEGER
) STRICT;

CREATE TABLE memories (
    place       INTEGER PRIMARY KEY,
    changed     INTEGER, -- the place of the last write, unless that was the first
    tenant      TEXT NOT NULL,
    id          TEXT NOT NULL,
    digest      INTEGER,
    scope       TEXT NOT NULL,
    kind        TEXT NOT NULL,
    key         TEXT,
    status      TEXT NOT NULL,
    private     INTEGER NOT NULL,
    importance  INTEGER NOT NULL,
    pinned      INTEGER NOT NULL,
    at          INTEGER,
    until       INTEGER,
    recorded_at INTEGER,
    retired_at  INTEGER,
    expires_at  INTEGER,
    agent       TEXT,
    user        TEXT,
    session     TEXT,
    speaker     TEXT,
    ref         TEXT,
    tags        TEXT, -- this and the next three are JSON
    metadata    TEXT,
    links       TEXT,
    audit       TEXT,
    text        TEXT NOT NULL,
    checksum    INTEGER
) STRICT;

CREATE UNIQUE INDEX memories_id ON memories (tenant, id);
CREATE INDEX memories_digest ON memories (digest) WHERE digest IS NOT NULL;
CREATE INDEX memories_key ON memories (key, status) WHERE key IS NOT NULL;
CREATE INDEX memories_changed ON memories (changed) WHERE changed IS NOT NULL;

CREATE TABLE vectors (
    written  INTEGER PRIMARY KEY, -- the place of this write
    place    INTEGER NOT NULL,    -- the memory's
    model    TEXT NOT NULL,
    data     BLOB NOT NULL,
    checksum INTEGER,
    UNIQUE (place, model)
) STRICT;

CREATE TABLE uses (
    place    INTEGER NOT NULL,
    occasion TEXT NOT NULL,
    user     TEXT NOT NULL,
    agent    TEXT NOT NULL,
    session  TEXT NOT NULL,
    time     INTEGER NOT NULL,
    checksum INTEGER,
    PRIMARY KEY (place, occasion)
) STRICT, WITHOUT ROWID;

CREATE TABLE states (
    tenant   TEXT NOT NULL,
    kind     TEXT NOT NULL,
    key      TEXT NOT NULL,
    user     TEXT NOT NULL,
    session  TEXT NOT NULL,
    version  INTEGER NOT NULL,
    value    TEXT NOT NULL,
    checksum INTEGER,
    PRIMARY KEY (tenant, kind, key)
) STRICT;
