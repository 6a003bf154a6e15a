package promote

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/promotion/coverage"
	"github.com/loam-memory/loam/internal/promotion/ledger"
)

const title = "Add to the docs what agents keep using"

const introduction = "Agents have relied on these facts, and the docs do not have them. " +
	"Reword or move any, keeping the comment at the end of its line. " +
	"Delete a line to decline that fact, or close this to decline them all; it will not be proposed again unless it is revised.\n"

// body returns the pull request's description: every change on the branch, with the evidence for it.
func (p *pass) body() (string, error) {
	const longest = 60_000 // GitHub's limit is 65,536
	var b strings.Builder
	b.WriteString(introduction)
	for _, id := range slices.Sorted(maps.Keys(p.entries)) {
		switch e, f := p.entries[id], p.facts[id]; {
		case b.Len() > longest:
			return b.String() + "\nThere is more in the diff.\n", nil
		case e.Status == ledger.Proposed && !e.Corrects:
			found, err := p.check(f.Text)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&b, "\n### Add %s\n\n%s\n\n- In %s\n%s", id, quoted(f.Text), quoted(p.tip.marked[id]), f.evidence())
			if near := found.Nearest; near.Path != "" {
				how := "Nearest passage"
				if found.Verdict == coverage.Conflict {
					how = "**Conflicts with**"
				}
				fmt.Fprintf(&b, "- %s, at %s: %s\n", how, quoted(fmt.Sprint(near.Path, ":", near.Line)), quoted(near.Text))
			}
		case e.Change == "":
		case f == nil:
			fmt.Fprintf(&b, "\n### Remove %s\n\nIt has been erased.\n", id)
		case f.successor == nil:
			fmt.Fprintf(&b, "\n### Remove %s\n\n%s\n\nIt is %s.\n", id, quoted(f.Text), f.endReason())
		default:
			fmt.Fprintf(&b, "\n### Correct %s\n\n- Was: %s\n- Since %s: %s\n",
				id, quoted(f.Text), f.successor.At.Format(time.DateOnly), quoted(f.successor.Text))
		}
	}
	return b.String(), nil
}

func (f *fact) evidence() string {
	names := slices.Compact(slices.Sorted(slices.Values(f.agents)))
	return fmt.Sprintf("- %d hits from %d agents: %s\n- Importance %d; recorded on %s, last used on %s\n",
		f.Hits, len(f.agents), quoted(strings.Join(names, ", ")),
		f.Importance, f.RecordedAt.Format(time.DateOnly), f.lastUsed.Format(time.DateOnly))
}
