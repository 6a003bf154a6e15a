-- What a fact names in the code, as JSON.
ALTER TABLE loam_memories ADD COLUMN anchors text;
ALTER TABLE loam_memories ALTER anchors SET STATISTICS 0;

-- The positions from before a shard's last erasure. An index at one of them is out of date, but a peer can go on from it.
CREATE TABLE loam_forgotten_positions (
    place bigint PRIMARY KEY,
    token bigint NOT NULL
);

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
