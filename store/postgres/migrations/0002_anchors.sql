-- What a fact names in the code, as JSON.
ALTER TABLE loam_memories ADD COLUMN anchors text;
ALTER TABLE loam_memories ALTER anchors SET STATISTICS 0;
