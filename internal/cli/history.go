package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/describe/timeline"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

func newHistoryCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:               "history ID",
		Short:             "Show every version of a memory, and who changed what and why",
		Example:           "  loam history 7hq2m4x9c1ab",
		Args:              argCount(1, 1),
		ValidArgsFunction: completeID(g),
		RunE: g.withEngine(func(ctx context.Context, conn *connection, args []string) error {
			return runHistory(ctx, g.term, conn, args[0])
		}),
	}
}

func runHistory(ctx context.Context, term *terminal, conn *connection, id string) error {
	history, err := conn.engine.History(ctx, conn.caller, id)
	if err != nil {
		return err
	}
	defer noteDamaged(term, history.Damaged)
	return term.print(history, func() { printTimeline(term.out, history) })
}

const timelineIndent = 4

// printTimeline prints each version as a change to the one it came from, with its audit entries.
func printTimeline(p *printer, h loam.History) {
	if len(h.Memories) == 0 { // it was erased, and only the entry that says so is left
		p.printf("%s  %s\n", p.paint(cyan, h.Audit[0].ID), describeEntry(p, h.Audit[0], nil))
	}
	for i, v := range timeline.Versions(h.Memories, h.Audit) {
		if i > 0 {
			p.printf("\n")
		}
		p.printf("%s  %s, %s\n", p.paint(cyan, v.ID), p.paint(bold, string(v.Status)), v.Validity().Plain(formatTime))
		shown := p.wrap(v.Text, timelineIndent)
		if base := v.Base(); base != nil {
			shown = indentLaterLines(wordDiff(p, base.Text, v.Text), timelineIndent)
		}
		p.printf("%*s%s\n", timelineIndent, "", shown)
		for _, e := range v.Audit {
			p.printf("%*s%s\n", timelineIndent, "", describeEntry(p, e, v.Sources))
		}
	}
}

// wordDiff marks removed and added words as git's --word-diff does.
func wordDiff(p *printer, before, after string) string {
	var b strings.Builder
	for _, e := range text.Diff(strings.TrimSpace(before), strings.TrimSpace(after)) {
		b.WriteString(sanitise(e.Same))
		if e.Removed != "" {
			b.WriteString(p.paint(red, "[-"+e.Removed+"-]"))
		}
		if e.Added != "" {
			b.WriteString(p.paint(green, "{+"+e.Added+"+}"))
		}
	}
	return b.String()
}

// describeEntry returns one line about an audit entry. sources are the ids that its memory was made from.
func describeEntry(p *printer, e memory.AuditEntry, sources []string) string {
	entry := timeline.Describe(e, sources)
	what := entry.What.Plain(formatTime)
	if entry.Reason != "" {
		what += ": " + entry.Reason
	}
	return p.paint(dim, formatTime(entry.Time)+"  "+oneLine(what))
}
