package promote

import (
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/promotion/ledger"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/store"
)

// archiveReason returns why a record should be archived, or "" if it should not. A fact that is in
// the docs, or is proposed for them, is never archived.
func (p *pass) archiveReason(r *store.Record) string {
	now := p.kernel.Now()
	age := now.Sub(usableSince(r))
	if p.ArchiveAfter < 0 || age+p.horizon <= p.ArchiveAfter || r.Hits > 0 || r.Pinned {
		return ""
	}
	if !r.Status.Current() || r.Expired(now) {
		return ""
	}
	if e := p.entries[r.ID]; p.base.marked[r.ID] != "" || e.Status == ledger.Proposed || e.Path != "" {
		return ""
	}
	return fmt.Sprintf("not used in %d days", age/day)
}

// usableSince returns the time from which a fact could have been used, and so from which it ages.
func usableSince(r *store.Record) time.Time {
	if validity.IsPostdated(&r.Memory) && r.At.After(r.Renewed()) {
		return r.At
	}
	return r.Renewed()
}

func (p *pass) archive() error {
	for batch := range slices.Chunk(p.unused, 500) {
		var ids []string
		for _, m := range batch {
			if p.entries[m.ID].Status != ledger.Proposed {
				ids = append(ids, m.ID)
			}
		}
		if !p.DryRun {
			// Archive checks each fact again, since it may have been used since the survey.
			wanted := ids
			err := p.do(func(tx *core.Editor) (err error) {
				ids, err = tx.Archive(wanted, p.archiveReason)
				return err
			})
			if err != nil {
				return err
			}
		}
		for _, m := range batch {
			if slices.Contains(ids, m.ID) {
				p.report.Archived = append(p.report.Archived, item(m.Memory, "", "never used"))
			}
		}
	}
	return nil
}
