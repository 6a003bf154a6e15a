package index

const LeastMapped = leastMapped

// Work returns the indexing work that the cache's indexes have done since they were loaded or saved, in records.
func (c *Cache) Work() (records int) {
	for _, s := range c.held() {
		s.mu.RLock()
		records += s.unsaved / recordWork
		s.mu.RUnlock()
	}
	return records
}

// Slots returns the number of shards that the cache has an entry for.
func (c *Cache) Slots() int { return len(c.held()) }
