package cli

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/markdown"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

// exportPage writes current facts as Markdown, by scope and oldest first.
func exportPage(ctx context.Context, term *terminal, conn *connection, sel loam.Selection) error {
	byScope, err := currentFacts(ctx, conn, sel)
	if err != nil {
		return err
	}
	term.out.printf("# Facts\n")
	if len(byScope) == 0 {
		term.out.printf("\nThere are none.\n")
	}
	private := 0
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		facts := byScope[scope]
		slices.SortStableFunc(facts, func(a, b memory.Memory) int { return a.At.Compare(b.At) })
		var items strings.Builder
		for _, m := range facts {
			items.WriteString(factItem(m))
			if m.Private {
				private++
			}
		}
		term.out.printf("\n## %s\n\n%s", markdown.Plain(scope), items.String())
	}
	notePrivateExported(term, private)
	return nil
}

// currentFacts returns the selected facts that the caller may read, by scope. If the selection
// names a user, it returns the facts that this user wrote.
func currentFacts(ctx context.Context, conn *connection, sel loam.Selection) (map[string][]memory.Memory, error) {
	author := strings.TrimSpace(sel.User)
	sel.User = ""
	sel.Scope = policy.NormalizeScope(sel.Scope)
	caller := conn.caller
	caller.PrivateOnly = true // so that an admin, too, is given no other user's private memories

	now := time.Now()
	byScope := map[string][]memory.Memory{}
	err := readExport(ctx, conn.engine, caller, sel, func(line []byte) error {
		var row struct {
			memory.Memory
			History []memory.AuditEntry `json:"history"`
		}
		if err := json.Unmarshal(line, &row); err != nil {
			return err
		}
		m := validity.SeenInExport(row.Memory, row.History, now)
		if m.Kind == memory.Fact && m.Status.Current() && !m.Expired(now) && (author == "" || m.User == author) {
			byScope[m.Scope] = append(byScope[m.Scope], m)
		}
		return nil
	})
	return byScope, err
}

func factItem(m memory.Memory) string {
	notes := []string{formatDay(m.At)}
	if period := describePeriod(m); period != "" {
		notes = append(notes, period)
	}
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
