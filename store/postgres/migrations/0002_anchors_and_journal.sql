-- A process of format 1 that is still running must not write: its rows would have no mentions, and an erasure would
-- miss them. Every commit stores a receipt, so this refuses them all. The constraint's name is what the user is told.
ALTER TABLE loam_receipts
    ADD COLUMN format integer NOT NULL DEFAULT 1,
    ADD CONSTRAINT "a newer Loam has upgraded the store, so restart this process" CHECK (format >= 2) NOT VALID;

-- What a fact names in the code, as JSON.
ALTER TABLE loam_memories ADD COLUMN anchors text;
ALTER TABLE loam_memories ALTER anchors SET STATISTICS 0;

-- Whether a commit made its shard's earlier positions unknown, as an erasure does. An index at one of them is out of
-- date, but a peer can go on from it.
ALTER TABLE loam_positions ADD COLUMN forgets boolean NOT NULL DEFAULT false;
CREATE INDEX ON loam_positions (place) WHERE forgets;

CREATE TABLE loam_erasures (
    place bigint PRIMARY KEY, -- the place of the erasure
    seq   bigint NOT NULL,    -- this and the next are the memory's
    id    text NOT NULL
);

-- One row for each use that was added or renewed. These places are counted apart from those of writes.
CREATE TABLE loam_use_positions (
    place bigint PRIMARY KEY CHECK (place & 4294967295 != 0),
    token bigint NOT NULL,
    seq   bigint NOT NULL -- the memory's
);

-- What the memories in each block of places refer to, as hashes of package mention. An erasure looks here for their traces.
CREATE TABLE loam_mentions (
    hash  bigint,
    block bigint,
    PRIMARY KEY (hash, block)
);

CREATE TABLE loam_state_mentions (
    tenant text COLLATE "C" NOT NULL,
    kind   text COLLATE "C" NOT NULL,
    key    text COLLATE "C" NOT NULL,
    hash   bigint NOT NULL,
    FOREIGN KEY (tenant, kind, key) REFERENCES loam_states ON DELETE CASCADE
);

ALTER TABLE loam_mentions ALTER hash SET STATISTICS 0;
ALTER TABLE loam_state_mentions ALTER hash SET STATISTICS 0;

CREATE INDEX ON loam_mentions (block);
CREATE INDEX ON loam_state_mentions (hash);
CREATE INDEX ON loam_state_mentions (tenant, kind, key);
CREATE INDEX ON loam_uses ("user") WHERE "user" != '';
CREATE INDEX ON loam_states ("user", tenant) WHERE "user" != '';
