package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// exportPage writes current facts by scope, oldest first. It lists them, since an
// admin's export would hold other users' private ones.
func (a *app) exportPage(sel loam.Selection) error {
	scope := policy.NormalizeScope(sel.Scope)
	l := loam.Listing{Limit: memory.MaxResults, Filter: loam.Filter{
		Scope: cmp.Or(scope, policy.RootScope), Subtree: sel.Subtree || scope == "", Kinds: []memory.Kind{memory.Fact}, User: sel.User,
	}}
	byScope := map[string][]string{}
	for {
		page, err := a.engine.List(a.ctx, a.caller(), l)
		if errors.Is(err, memory.ErrForbidden) && scope == "" && l.Scope != "" {
			l.Scope = "" // the key is confined, and the server knows to what
			continue
		} else if err != nil {
			return err
		}
		for _, m := range page.Memories {
			if scope == "" || scope == policy.RootScope || strings.HasPrefix(m.Scope+"/", scope+"/") { // a list has the scopes above too
				byScope[m.Scope] = append(byScope[m.Scope], factItem(m))
			}
		}
		if l.Cursor = page.Next; l.Cursor == "" {
			break
		}
	}
	a.out.printf("# Facts\n")
	if len(byScope) == 0 {
		a.out.printf("\nThere are none.\n")
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		slices.Reverse(byScope[scope])
		a.out.printf("\n## %s\n\n%s", markdown.Plain(scope), strings.Join(byScope[scope], ""))
	}
	return nil
}

func factItem(m memory.Memory) string {
	notes := []string{m.At.Format(time.DateOnly)}
	if m.Pinned {
		notes = append(notes, "pinned")
	}
	if m.Private {
		notes = append(notes, "private")
	}
	if m.Status != memory.Active {
		notes = append(notes, string(m.Status))
	}
	return "- " + markdown.Plain(m.Text) + " *(" + strings.Join(append(notes, m.ID), ", ") + ")*\n"
}
