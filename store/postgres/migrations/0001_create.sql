-- The layout is that of package sqlrow. Text compares as bytes, as it does in Go.

CREATE TABLE loam_store (
    id         text NOT NULL DEFAULT left(md5(gen_random_uuid()::text), 16),
    created_at timestamptz NOT NULL DEFAULT now(),
    format     integer NOT NULL
);

INSERT INTO loam_store (format) VALUES (0);

-- A writer locks its shard's row, which holds the position.
CREATE TABLE loam_shards (
    id      integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant  text COLLATE "C" NOT NULL,
    "user"  text COLLATE "C" NOT NULL,
    session text COLLATE "C" NOT NULL,
    scope   text COLLATE "C" NOT NULL,
    seq     bigint NOT NULL DEFAULT 0,
    token   bigint NOT NULL DEFAULT 0,
    UNIQUE (tenant, "user", session, scope)
) WITH (fillfactor = 50);

-- Every position that each shard has been at since its last erasure.
CREATE TABLE loam_positions (
    place bigint PRIMARY KEY,
    token bigint NOT NULL
);

CREATE TABLE loam_memories (
    place       bigint PRIMARY KEY,
    changed     bigint, -- the place of the last write, unless that was the first
    tenant      text COLLATE "C" NOT NULL,
    id          text COLLATE "C" NOT NULL,
    digest      bigint,
    scope       text NOT NULL,
    kind        text NOT NULL,
    key         text COLLATE "C",
    status      text COLLATE "C" NOT NULL,
    private     boolean NOT NULL,
    importance  bigint NOT NULL,
    pinned      boolean NOT NULL,
    at          bigint,
    until       bigint,
    recorded_at bigint,
    retired_at  bigint,
    expires_at  bigint,
    agent       text,
    "user"      text,
    session     text,
    speaker     text,
    ref         text,
    tags        text,
    metadata    text,
    links       text,
    audit       text,
    text        text NOT NULL,
    checksum    bigint,
    UNIQUE (tenant, id)
);

-- Statistics would keep samples of these after they are erased, and no query needs them.
ALTER TABLE loam_memories
    ALTER text SET STATISTICS 0, ALTER audit SET STATISTICS 0, ALTER metadata SET STATISTICS 0,
    ALTER tags SET STATISTICS 0, ALTER ref SET STATISTICS 0, ALTER speaker SET STATISTICS 0,
    ALTER checksum SET STATISTICS 0;

CREATE INDEX ON loam_memories (digest, place) WHERE digest IS NOT NULL;
CREATE INDEX ON loam_memories (key, place) WHERE key IS NOT NULL;
CREATE INDEX ON loam_memories (key, place) WHERE key IS NOT NULL AND status IN ('active', 'contested');
CREATE INDEX ON loam_memories (changed) WHERE changed IS NOT NULL;

CREATE TABLE loam_vectors (
    written bigint PRIMARY KEY, -- the place of this write
    place   bigint NOT NULL REFERENCES loam_memories ON DELETE CASCADE,
    model   text COLLATE "C" NOT NULL,
    data    bytea NOT NULL,
    UNIQUE (place, model)
);

ALTER TABLE loam_vectors ALTER data SET STATISTICS 0, ALTER data SET STORAGE EXTERNAL;

CREATE TABLE loam_uses (
    place    bigint REFERENCES loam_memories ON DELETE CASCADE,
    occasion text COLLATE "C",
    "user"   text NOT NULL,
    agent    text NOT NULL,
    session  text NOT NULL,
    time     bigint NOT NULL,
    PRIMARY KEY (place, occasion)
);

CREATE TABLE loam_states (
    tenant  text COLLATE "C",
    kind    text COLLATE "C",
    key     text COLLATE "C",
    "user"  text NOT NULL,
    session text NOT NULL,
    version bigint NOT NULL,
    value   text NOT NULL,
    PRIMARY KEY (tenant, kind, key)
);

-- A receipt for each recent commit, by which one whose answer was lost can be checked.
CREATE TABLE loam_receipts (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now()
);
