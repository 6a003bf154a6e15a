package sqlite

import "time"

// A commit of more than bulkRecords gets a 128 MiB page cache. Ids and digests are random, so it
// touches most pages of their indexes, and would otherwise write each to the WAL many times over.
//
// The connection keeps that cache for bulkLinger, because an import's next batch needs the same pages.
const (
	bulkRecords = 1000
	bulkLinger  = 2 * time.Second
)

const (
	enlargeCache = "PRAGMA cache_size = -131072"
	shrinkCache  = "PRAGMA cache_size = -2000"
)

// shrinkCacheLater lets c, which the caller is using, keep its large cache for bulkLinger.
func (p *pool) shrinkCacheLater(c *conn) {
	c.bulkUntil = time.Now().Add(bulkLinger)
	time.AfterFunc(bulkLinger, p.shrinkIdleCaches)
}

// shrinkIdleCaches shrinks the caches that are due. A connection that is in use has that done when it comes back.
func (p *pool) shrinkIdleCaches() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.shrinkCacheIfDue()
	}
}

// shrinkCacheIfDue gives c the ordinary page cache again, once the time of its large one is over.
func (c *conn) shrinkCacheIfDue() {
	if c.bulkUntil.IsZero() || time.Now().Before(c.bulkUntil) {
		return
	}
	if c.exec(shrinkCache) == nil {
		c.bulkUntil = time.Time{}
	}
}
