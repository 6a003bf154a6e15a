package loam_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func FuzzAnItemIsSettledOrChangesNothing(f *testing.F) {
	for _, item := range []string{"{old}-{new}", " {OLD} - {new}", "{old}", "{old}-{old}", "{old}-{hidden}", "{old}-{new}-", "-", ""} {
		f.Add(item, true)
		f.Add(item, false)
	}
	f.Fuzz(func(t *testing.T, item string, accepts bool) {
		w := newWorld(t, "inmem:", loam.Options{})
		old, next := w.note("The port is 80"), w.note("The port is 81")
		hidden := w.as(bo).store(loam.Draft{Text: "The port is 82", Private: true}).Memory.ID
		item = strings.NewReplacer("{old}", old, "{OLD}", strings.ToUpper(old), "{new}", next, "{hidden}", hidden).Replace(item)
		before := w.export(loam.Selection{})
		settle := w.Dismiss
		if accepts {
			settle = w.Accept
		}

		settled, err := settle(w.Context(), w.who, []string{item}, "")
		if err != nil {
			if !errors.Is(err, memory.ErrInvalid) && !errors.Is(err, memory.ErrNotFound) && !errors.Is(err, memory.ErrConflict) {
				t.Errorf("an unexpected kind of error: %v", err)
			}
			w.equal(w.export(loam.Selection{}), before)
			return
		}
		facts := settled.Items[0].Memories
		w.equal(len(facts), 2)
		w.equal(settled.Items[0].ID, facts[0].ID+"-"+facts[1].ID)
		if strings.Contains(settled.Items[0].ID, hidden) {
			t.Error("another user's private fact was settled")
		}
	})
}
