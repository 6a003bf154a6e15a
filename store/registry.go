package store

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/loam-memory/loam/memory"
)

// A Driver opens the store at url, creating it if need be.
type Driver func(ctx context.Context, url string) (Store, error)

var (
	driversMu sync.RWMutex
	drivers   = map[string]Driver{}
)

// Register makes a driver open the URLs of a scheme. Drivers call it from init.
// It panics if the scheme is taken.
func Register(scheme string, d Driver) {
	driversMu.Lock()
	defer driversMu.Unlock()
	if drivers[scheme] != nil {
		panic("store: Register called twice for " + scheme)
	}
	drivers[scheme] = d
}

// Open opens a store by URL, such as "inmem:" or "sqlite:loam.db". A plain path
// means SQLite. The driver's package must have been imported.
func Open(ctx context.Context, url string) (Store, error) {
	if url == "" {
		return nil, memory.Errorf(memory.ErrInvalid, "no store named; give a file path or a URL")
	}
	scheme := schemeOf(url)
	driversMu.RLock()
	open, known := drivers[scheme], slices.Sorted(maps.Keys(drivers))
	driversMu.RUnlock()
	switch {
	case open != nil:
		return open(ctx, url)
	case len(known) == 0:
		return nil, memory.Errorf(memory.ErrInvalid, "unknown store driver %q; none is registered, so import a driver's package", scheme)
	}
	return nil, memory.Errorf(memory.ErrInvalid, "unknown store driver %q; the known ones are %s", scheme, strings.Join(known, ", "))
}

// schemeOf returns the scheme of a URL, or "sqlite" for a path. One letter before a colon is a Windows drive.
func schemeOf(url string) string {
	scheme, _, found := strings.Cut(url, ":")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, `/\. `) {
		return "sqlite"
	}
	return scheme
}
