package cli

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/internal/validity"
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

const (
	timelineIndent = 4
	// maxDiffBytes is the most bytes, in two versions together, that are shown as a word diff.
	maxDiffBytes = 64 << 10
)

// printTimeline prints each version as a change to the one it came from, with its audit entries.
func printTimeline(p *printer, h loam.History) {
	if len(h.Memories) == 0 { // it was erased, and only the entry that says so is left
		p.printf("%s  %s\n", p.paint(cyan, h.Audit[0].ID), describeEntry(p, h.Audit[0], nil))
	}
	texts := make(map[string]string, len(h.Memories))
	for _, m := range h.Memories {
		texts[m.ID] = m.Text
	}
	entries := make(map[string][]memory.AuditEntry, len(h.Memories))
	for _, e := range h.Audit {
		entries[e.ID] = append(entries[e.ID], e)
	}
	for i, m := range h.Memories {
		if i > 0 {
			p.printf("\n")
		}
		p.printf("%s  %s, %s\n", p.paint(cyan, m.ID), p.paint(bold, string(m.Status)), describeValidity(m))
		sources := sourceIDs(m)
		shown := p.wrap(m.Text, timelineIndent)
		if len(sources) > 0 {
			if before, ok := texts[sources[0]]; ok && len(before)+len(m.Text) <= maxDiffBytes && text.Alike(before, m.Text) {
				shown = indentLaterLines(wordDiff(p, before, m.Text), timelineIndent)
			}
		}
		p.printf("%*s%s\n", timelineIndent, "", shown)
		for _, e := range entries[m.ID] {
			p.printf("%*s%s\n", timelineIndent, "", describeEntry(p, e, sources))
		}
	}
}

// sourceIDs returns the ids of the memories that m was made from.
func sourceIDs(m memory.Memory) []string {
	var ids []string
	for _, l := range m.Links {
		if l.Type != memory.ContestedBy {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// describeValidity says when m was true.
func describeValidity(m memory.Memory) string {
	switch {
	case m.Status == memory.Retracted || !m.Until.IsZero() && m.Until.Before(m.At):
		return "never true"
	case m.Until.IsZero() && validity.Waits(&m, time.Now()):
		return "from " + formatTime(m.At)
	case m.Until.IsZero():
		return "since " + formatTime(m.At)
	}
	return "from " + formatTime(m.At) + " until " + formatTime(m.Until)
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

// actionPhrases has the words for each action: alone, and before the id or evidence that an entry refers to.
var actionPhrases = map[memory.Action]struct{ alone, beforeRef string }{
	memory.ActionRemember:  {alone: "remembered"},
	memory.ActionImport:    {alone: "imported"},
	memory.ActionSupersede: {alone: "written as a correction", beforeRef: "superseded with"},
	memory.ActionFork:      {alone: "written as a variant", beforeRef: "forked into"},
	memory.ActionMerge:     {alone: "written as a merge", beforeRef: "merged into"},
	memory.ActionContest:   {alone: "contested", beforeRef: "contested with"},
	memory.ActionConfirm:   {alone: "confirmed"},
	memory.ActionRetract:   {alone: "retracted"},
	memory.ActionResolve:   {alone: "resolved"},
	memory.ActionDismiss:   {alone: "kept", beforeRef: "kept beside"},
	memory.ActionRestore:   {alone: "restored"},
	memory.ActionArchive:   {alone: "archived"},
	memory.ActionPromote:   {alone: "promoted to"},
	memory.ActionExport:    {alone: "exported"},
	memory.ActionErase:     {alone: "erased"},
}

// describeEntry returns one line about an audit entry. sources are the ids that its memory was made from.
func describeEntry(p *printer, e memory.AuditEntry, sources []string) string {
	phrase := actionPhrases[e.Action]
	what := cmp.Or(phrase.alone, string(e.Action)) + " " + e.Change
	switch {
	case !e.At.IsZero():
		what += "as of " + formatTime(e.At)
	case e.Ref != "":
		what = cmp.Or(phrase.beforeRef, what) + " " + e.Ref
	case (e.Action == memory.ActionSupersede || e.Action == memory.ActionMerge) && !e.Status.Current():
		what = phrase.beforeRef + " a memory that you cannot read"
	case len(sources) > 0 && phrase.beforeRef != "" && e.Action != memory.ActionContest:
		what += "of " + strings.Join(sources, " and ")
	}
	what = strings.TrimSpace(what)
	if actor := formatActor(e.Actor); actor != "" {
		what += " by " + actor
	}
	if e.Reason != "" {
		what += ": " + e.Reason
	}
	return p.paint(dim, formatTime(e.Time)+"  "+oneLine(what))
}
