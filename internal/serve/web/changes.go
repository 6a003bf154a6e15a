package web

import (
	"cmp"
	"strconv"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

type feed struct {
	Changes []feedEntry
	Pager   pager
	Days    int
	// More says that there are earlier changes which no page shows.
	More bool
}

type feedEntry struct {
	loam.Change
	// Sides has the two versions of a correction.
	Sides []side
}

func (v *visit) changes() error {
	const maxDays = 3650
	days, err := strconv.Atoi(cmp.Or(v.Form("days"), "7"))
	if err != nil || days < 1 || days > maxDays {
		return memory.Errorf(memory.ErrInvalid, "the number of days must be from 1 to %d", maxDays)
	}
	log, err := v.Engine.Changes(v.r.Context(), v.Caller, loam.ChangeQuery{
		Scope: v.home().Resolve(v.Form("scope")), Subtree: true, Since: time.Now().AddDate(0, 0, -days), Limit: v.limitForPage("page"),
	})
	if err != nil {
		return err
	}
	changes, pages := page(v, "page", log.Changes)
	f := feed{Pager: pages, Days: days, More: log.More && pages.Next == ""}
	for _, c := range changes {
		entry := feedEntry{Change: c}
		if c.Replacement != nil {
			entry.Sides = sideBySide(c.Memory, *c.Replacement)
		}
		f.Changes = append(f.Changes, entry)
	}
	return v.render("changes", "Changes", f)
}
