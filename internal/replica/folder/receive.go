package folder

import (
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/replica"
	"github.com/loam-memory/loam/memory"
)

// receive merges what the views' files add to the store. It returns the ids that it could not deal with, and which
// must be read again.
func receive(c *core.Call, opts Options, views []*view, result *Result) (unfinished map[string]bool, err error) {
	if err := recallErasures(c, opts, views); err != nil {
		return nil, err
	}
	unfinished = map[string]bool{}
	byID := map[string]*view{}
	var incoming []replica.Copy
	var toErase []memory.Memory
	for _, v := range views {
		byID[v.id] = v
		switch {
		case v.storeErased:
			continue
		case v.folderErased && v.inStore != nil:
			toErase = append(toErase, v.inStore.Memory)
		case v.folderErased:
			continue
		default:
			if news, found := v.news(c.Now()); found {
				incoming = append(incoming, news)
			}
		}
		for _, skip := range v.refused {
			result.skip(skip)
			unfinished[v.id] = true
		}
	}

	mayErase := len(toErase) > 0 && opts.ConfirmErasure != nil && opts.ConfirmErasure(toErase)
	for _, m := range toErase {
		if mayErase {
			incoming = append(incoming, replica.Copy{Memory: memory.Memory{ID: m.ID}, Erased: true})
		} else {
			result.ErasuresWaiting = append(result.ErasuresWaiting, m.ID)
			unfinished[m.ID] = true
		}
	}
	if len(incoming) == 0 {
		return unfinished, nil
	}

	merged, err := replica.Merge(c, incoming, replica.Rules{
		DryRun: opts.DryRun,
		Admit: func(one replica.Copy, stored *replica.Copy) (replica.Copy, error) {
			return admit(one, stored, opts.Scope)
		},
	})
	result.Received += len(merged.Changed)
	result.Conflicts += len(merged.Conflicts)
	for _, refusal := range merged.Refused {
		unfinished[refusal.ID] = true
		for _, path := range byID[refusal.ID].accepted {
			result.skip(Skip{File: path, Reason: refusal.Reason})
		}
	}
	return unfinished, err
}

// news returns a copy with what the files know and the store does not, if there is any. Its authors are unverified.
func (v *view) news(now time.Time) (replica.Copy, bool) {
	uses := usesBeyond(v.storeUses, v.folderUses)
	var news replica.Copy
	switch {
	case v.storeLacksState():
		news = *v.inFolder
	case len(uses) > 0 && v.inStore != nil:
		news = *v.inStore
	default:
		return news, false
	}
	news.User = core.Unverified(news.User)
	news.Audit = slices.Clone(news.Audit)
	for i := range news.Audit {
		news.Audit[i].Actor.User = core.Unverified(news.Audit[i].Actor.User)
	}
	for _, u := range uses {
		news.Uses = append(news.Uses, u.unverified(now))
	}
	return news, true
}

// unverified returns a use as it is stored. One with an occasion is never dated in the future, where
// it would keep its fact fresh for good. One without must keep its day, by which it is known.
func (u use) unverified(now time.Time) memory.Use {
	stored := memory.Use{Actor: memory.Actor{User: core.Unverified(u.User), Agent: u.Agent}}
	stored.Time, _ = time.Parse(time.DateOnly, u.Day) // it was checked when it was read
	if u.Occasion != "" {
		stored.Actor.Session = occasionPrefix + u.Occasion
		if stored.Time.After(now) {
			stored.Time = now
		}
	}
	return stored
}

// admit keeps a folder to its scope's shared facts. To a fact that the store already has, it gives back
// all that the public form left out, so that one's own work does not come back as a stranger's.
func admit(incoming replica.Copy, stored *replica.Copy, scope string) (replica.Copy, error) {
	if stored == nil || stored.Erased {
		return incoming, nil
	}
	if !belongs(&stored.Memory, scope) {
		return incoming, errOutsider
	}
	if incoming.Erased {
		return incoming, nil
	}
	incoming.Text = stored.Text
	incoming.Key = stored.Key
	incoming.User = stored.User
	incoming.Agent = stored.Agent
	incoming.Session = stored.Session
	incoming.Speaker = stored.Speaker
	incoming.Ref = stored.Ref
	incoming.Metadata = stored.Metadata

	storedAt := map[int64][]memory.AuditEntry{}
	for _, entry := range stored.Audit {
		storedAt[entry.Time.UnixMicro()] = append(storedAt[entry.Time.UnixMicro()], entry)
	}
	incoming.Audit = slices.Clone(incoming.Audit)
	for i, entry := range incoming.Audit {
		for _, known := range storedAt[entry.Time.UnixMicro()] {
			if isFormOf(entry, known) {
				incoming.Audit[i] = known
			}
		}
	}
	return incoming, nil
}

// isFormOf reports whether an entry from a file is the public form of a stored one with the same time.
func isFormOf(public, stored memory.AuditEntry) bool {
	refWasHidden := public.Ref == "" || public.Ref == core.UnreadableEvidence || strings.Contains(public.Ref, hiddenSession)
	return public.Action == stored.Action && public.Change == stored.Change && (refWasHidden || public.Ref == masked(stored.Ref))
}

// recallErasures deals with the erasure of facts that the store has never had. It remembers them, and marks the views of
// those that it remembers, so that an older branch does not bring one in. They get no tombstone: that would let a
// folder block an id in any scope.
func recallErasures(c *core.Call, opts Options, views []*view) error {
	byKey := map[string]*view{}
	var keys []string
	for _, v := range views {
		if v.inStore == nil && !v.storeErased && !v.isOutsider {
			key := v.id + " " + shortHash([]byte(opts.Scope))
			byKey[key] = v
			keys = append(keys, key)
		}
	}
	for batch := range slices.Chunk(keys, statesPerRead) {
		err := c.Write(func(tx *core.Tx) error {
			found, err := state.FolderErasure.GetAll(tx.Snap, batch)
			remembered := map[string]bool{}
			for _, s := range found {
				remembered[s.Key] = true
				byKey[s.Key].folderErased = true
			}
			for _, key := range batch {
				if byKey[key].folderErased && !remembered[key] && !opts.DryRun {
					s := state.FolderErasure.New(key)
					s.Value = []byte("{}")
					tx.PutState(s)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const statesPerRead = 500
