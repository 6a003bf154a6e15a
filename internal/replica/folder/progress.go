package folder

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/store"
)

// A progress is where the last sync of one folder ended. It is a stored format. It only saves work, and is
// written last, so a sync that is killed does that work again.
type progress struct {
	// Cursors says how much of each scope has been written to the folder.
	Cursors map[string]replica.Cursor `json:"cursors,omitempty"`
	Buckets map[string]bucketSummary  `json:"buckets,omitempty"`
}

type bucketSummary struct {
	// Time is the bucket's time when it was last listed, or 0 if it must be listed again.
	Time  int64 `json:"time,omitempty"`
	Files int   `json:"files"`
}

func (p progress) files() (count int) {
	for _, summary := range p.Buckets {
		count += summary.Files
	}
	return count
}

func (x *index) loadProgress() error {
	return x.c.View(func(snap store.Snapshot) error {
		_, err := state.FolderProgress.Load(snap, x.key, &x.progress)
		return err
	})
}

func (x *index) bucketKey(name string) string { return x.key + " " + shortHash([]byte(name)) }

// loadBuckets returns the records of some buckets, by name.
func (x *index) loadBuckets(names []string) (map[string]bucketRecord, error) {
	nameOf := map[string]string{}
	for _, name := range names {
		if _, isKnown := x.progress.Buckets[name]; isKnown {
			nameOf[x.bucketKey(name)] = name
		}
	}
	records := map[string]bucketRecord{}
	for keys := range slices.Chunk(slices.Collect(maps.Keys(nameOf)), statesPerRead) {
		err := x.c.View(func(snap store.Snapshot) error {
			found, err := state.FolderBucket.GetAll(snap, keys)
			for _, s := range found {
				var record bucketRecord
				if json.Unmarshal(s.Value, &record) == nil { // otherwise its files are read again
					records[nameOf[s.Key]] = record
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return records, nil
}

// save records that the listed buckets have been dealt with, and the store's changes up to the cursors.
func (x *index) save(cursors map[string]replica.Cursor) error {
	next := progress{Cursors: cursors, Buckets: map[string]bucketSummary{}}
	maps.Copy(next.Buckets, x.progress.Buckets)
	for name, b := range x.buckets {
		summary := bucketSummary{Time: x.bucketTimes[name], Files: len(b.now)}
		if b.needsAnotherLook {
			summary.Time = 0
		}
		next.Buckets[name] = summary
		if len(b.now) == 0 {
			delete(next.Buckets, name)
		}
	}
	return x.c.Write(func(tx *core.Tx) error {
		for name, b := range x.buckets {
			if maps.Equal(b.before, b.now) {
				continue
			}
			if err := putState(tx, state.FolderBucket, x.bucketKey(name), b.now); err != nil {
				return err
			}
		}
		return putState(tx, state.FolderProgress, x.key, next)
	})
}

// putState has a transaction write a value, unless the record holds it already.
func putState(tx *core.Tx, kind state.Kind, key string, value any) error {
	s, err := kind.Get(tx.Snap, key)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(value)
	if err != nil || slices.Equal(encoded, s.Value) {
		return err
	}
	s.Value = encoded
	tx.PutState(s)
	return nil
}
