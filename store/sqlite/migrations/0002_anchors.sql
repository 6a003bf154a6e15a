-- What a fact names in the code, as JSON.
ALTER TABLE memories ADD COLUMN anchors TEXT;
