package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/memory"
)

func (a *app) history() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "history ID",
		Short:             "Show every version of a memory, and who changed what and why",
		Example:           "  loam history 7hq2m4x9c1ab",
		ValidArgsFunction: a.completeID,
	}
	return a.command(cmd, 1, 1, a.withEngine(func(args []string) error {
		h, err := a.engine.History(a.ctx, a.caller(), args[0])
		if err != nil {
			return err
		}
		defer a.noteDamaged(h.Damaged)
		return a.print(h, func() { a.out.timeline(h) })
	}))
}

const (
	timelineIndent = 4
	// longestDiff is the most bytes, in two versions together, that are shown as a word diff.
	longestDiff = 64 << 10
)

// timeline prints each version as a change to the one it came from, with its audit entries.
func (p *printer) timeline(h loam.History) {
	if len(h.Memories) == 0 {
		p.printf("%s  %s\n", p.paint(cyan, h.Audit[0].ID), p.entry(h.Audit[0], nil))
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
		p.printf("%s  %s, %s\n", p.paint(cyan, m.ID), p.paint(bold, string(m.Status)), span(m))
		var sources []string
		for _, l := range m.Links {
			if l.Type != memory.ContestedBy {
				sources = append(sources, l.To)
			}
		}
		shown := p.hang(m.Text, timelineIndent)
		if len(sources) > 0 {
			if before, ok := texts[sources[0]]; ok && len(before)+len(m.Text) <= longestDiff && text.Alike(before, m.Text) {
				shown = p.diff(before, m.Text)
			}
		}
		p.printf("%*s%s\n", timelineIndent, "", shown)
		for _, e := range entries[m.ID] {
			p.printf("%*s%s\n", timelineIndent, "", p.entry(e, sources))
		}
	}
}

func span(m memory.Memory) string {
	switch {
	case m.Status == memory.Retracted || !m.Until.IsZero() && m.Until.Before(m.At):
		return "never true"
	case m.Until.IsZero():
		return "since " + moment(m.At)
	}
	return "from " + moment(m.At) + " until " + moment(m.Until)
}

// diff marks removed and added words as git's --word-diff does.
func (p *printer) diff(before, after string) string {
	var b strings.Builder
	for _, e := range text.Diff(strings.TrimSpace(before), strings.TrimSpace(after)) {
		b.WriteString(inert(e.Same))
		if e.Removed != "" {
			b.WriteString(p.paint(red, "[-"+e.Removed+"-]"))
		}
		if e.Added != "" {
			b.WriteString(p.paint(green, "{+"+e.Added+"+}"))
		}
	}
	return strings.ReplaceAll(b.String(), "\n", "\n"+strings.Repeat(" ", timelineIndent))
}

// deeds says how each action reads: alone, and before the id or evidence that it names.
var deeds = map[memory.Action]struct{ alone, before string }{
	memory.ActionRemember:  {alone: "remembered"},
	memory.ActionImport:    {alone: "imported"},
	memory.ActionSupersede: {"written as a correction", "superseded with"},
	memory.ActionFork:      {"written as a variant", "forked into"},
	memory.ActionMerge:     {"written as a merge", "merged into"},
	memory.ActionContest:   {"contested", "contested with"},
	memory.ActionConfirm:   {alone: "confirmed"},
	memory.ActionRetract:   {alone: "retracted"},
	memory.ActionResolve:   {alone: "resolved"},
	memory.ActionRestore:   {alone: "restored"},
	memory.ActionArchive:   {alone: "archived"},
	memory.ActionPromote:   {alone: "promoted to"},
	memory.ActionExport:    {alone: "exported"},
	memory.ActionErase:     {alone: "erased"},
}

// entry describes an audit entry of a memory that was made from sources.
func (p *printer) entry(e memory.AuditEntry, sources []string) string {
	deed := deeds[e.Action]
	what := cmp.Or(deed.alone, string(e.Action)) + " " + e.Change
	switch {
	case !e.At.IsZero():
		what += "as of " + moment(e.At)
	case e.Ref != "":
		what = cmp.Or(deed.before, what) + " " + e.Ref
	case (e.Action == memory.ActionSupersede || e.Action == memory.ActionMerge) && !e.Status.Current():
		what = deed.before + " a memory that you cannot read"
	case len(sources) > 0 && deed.before != "" && e.Action != memory.ActionContest:
		what += "of " + strings.Join(sources, " and ")
	}
	what = strings.TrimSpace(what)
	if actor := who(e.Actor); actor != "" {
		what += " by " + actor
	}
	if e.Reason != "" {
		what += ": " + e.Reason
	}
	return p.paint(dim, moment(e.Time)+"  "+strings.Join(strings.Fields(what), " "))
}
