package replica_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/internal/testkit/pgtest"
	"github.com/loam-memory/loam/memory"
)

func TestAFirstReleaseStoreSyncsWithItsHistoryAndUses(t *testing.T) {
	t.Run("from SQLite to PostgreSQL", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "loam.db")
		if err := os.WriteFile(path, []byte(firstReleaseFile(t, "sqlite.db")), 0o600); err != nil {
			t.Fatal(err)
		}
		syncFirstRelease(t, path, pgtest.URL(t), firstReleaseFile(t, "sqlite.jsonl"))
	})
	t.Run("from PostgreSQL to SQLite", func(t *testing.T) {
		url := pgtest.URL(t)
		pgtest.Exec(t, url, firstReleaseFile(t, "postgres.sql"))
		syncFirstRelease(t, url, filepath.Join(t.TempDir(), "loam.db"), firstReleaseFile(t, "postgres.jsonl"))
	})
}

func firstReleaseFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("../../compat/v1", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// syncFirstRelease syncs an old store with an empty one, and checks both against what the first release exported.
func syncFirstRelease(t *testing.T, oldURL, emptyURL, export string) {
	clock := new(teamClock)
	clock.pass(365 * 24 * time.Hour) // to after the old store was written
	old := newPeer(t, oldURL, "ana", clock, 0)
	fresh := newPeer(t, emptyURL, "ana", clock, 0)
	old.who.Tenant = "default"

	fresh.equal(fresh.merge(old.everything(), replica.Rules{}).Refused, []replica.Refusal{})
	old.equal(old.merge(fresh.everything(), replica.Rules{}), replica.Merged{})
	for _, p := range []*peer{old, fresh} {
		p.checkHealth()
		p.equal(copiesByID(p.everything()), copiesByID(exportedCopies(p, export)))
	}
}

// everything returns the copies of all the shards that the peer's user may read.
func (p *peer) everything() (copies []replica.Copy) {
	p.call(func(c *core.Call) error {
		shards, err := replica.Shards(c, core.EveryShard)
		for shard := range shards {
			page, err := replica.Changes(c, shard, replica.Cursor{}, 1<<30)
			p.ok(err)
			copies = append(copies, page.Copies...)
		}
		return err
	})
	return copies
}

// exportedCopies returns the memories of an export that travel.
func exportedCopies(p *peer, export string) (copies []replica.Copy) {
	for line := range strings.Lines(export) {
		var row struct {
			memory.Memory
			History []memory.AuditEntry
			Uses    []memory.Use
		}
		p.ok(json.Unmarshal([]byte(line), &row))
		if row.ID != "" && row.Kind != memory.Working {
			copies = append(copies, replica.Copy{Memory: row.Memory, Audit: row.History, Uses: row.Uses})
		}
	}
	return copies
}

func copiesByID(copies []replica.Copy) map[string]replica.Copy {
	byID := map[string]replica.Copy{}
	for _, one := range copies {
		byID[one.ID] = one
	}
	return byID
}
