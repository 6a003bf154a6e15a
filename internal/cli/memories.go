package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/search/dates"
	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/internal/validity"
	"github.com/loam-memory/loam/memory"
)

// textColumn is where a memory's text starts, after its id and date.
const textColumn = len("7hq2m4x9c1ab  2026-03-04  ")

func (p *printer) idAndDate(m memory.Memory) string {
	return p.paint(cyan, m.ID) + "  " + p.paint(dim, formatDay(m.At)) + "  "
}

// labelledText returns m's text with its key or speaker in front.
func labelledText(m memory.Memory) string {
	if m.Text == "" {
		return "(not yours to read)"
	}
	if label := cmp.Or(m.Key, m.Speaker); label != "" {
		return label + ": " + m.Text
	}
	return m.Text
}

// statusMark returns a mark such as "[contested] ", or "" for an active memory that nothing stands against.
func statusMark(m memory.Memory) string { return bracketed(statusMarks(m)) }

func bracketed(marks []string) string {
	if len(marks) == 0 {
		return ""
	}
	return "[" + strings.Join(marks, ", ") + "] "
}

func statusMarks(m memory.Memory) []string {
	var marks []string
	switch {
	case m.Status != memory.Active:
		marks = append(marks, string(m.Status))
	case len(m.Newer) > 0:
		marks = append(marks, "outdated?")
	}
	if len(m.Stale) > 0 {
		marks = append(marks, "stale")
	}
	if period := describePeriod(m); period != "" {
		marks = append(marks, period)
	}
	return marks
}

// describePeriod says how its dates limit a current memory, or returns "".
func describePeriod(m memory.Memory) string {
	if !m.Status.Current() {
		return ""
	}
	return validity.Describe(&m, time.Now(), time.Local)
}

// memoryLine prints m on one line. Only a fact is marked as private, since most turns of conversation are.
func (p *printer) memoryLine(m memory.Memory) {
	marks := statusMarks(m)
	if m.Private && m.Kind == memory.Fact {
		marks = append(marks, "private")
	}
	mark := bracketed(marks)
	textWidth := max(30, cmp.Or(p.width, 160)-textColumn-len(mark))
	p.printf("%s%s%s\n", p.idAndDate(m), p.paint(yellow, mark), clip(labelledText(m), textWidth))
}

func (p *printer) memoryLines(memories []memory.Memory) {
	for _, m := range memories {
		p.memoryLine(m)
	}
}

// memoryParagraph prints m's whole text, and under it its traits, its disputes and the notes.
func (p *printer) memoryParagraph(m memory.Memory, scope string, notes ...string) {
	p.printf("%s%s%s\n", p.idAndDate(m), p.paint(yellow, statusMark(m)), p.wrap(labelledText(m), textColumn))
	notes = slices.Concat([]string{describeTraits(m, scope)}, describeDisputes(m, "contested by "), describeMarks(m), notes)
	for _, note := range notes {
		if note != "" {
			p.printf("%*s%s\n", textColumn, "", p.paint(dim, p.wrap(note, textColumn)))
		}
	}
}

// describeTraits lists how m differs from a plain, shared fact in scope.
func describeTraits(m memory.Memory, scope string) string {
	var traits []string
	add := func(has bool, trait string) {
		if has {
			traits = append(traits, trait)
		}
	}
	add(m.Scope != scope, "in "+m.Scope)
	add(m.Private, "private")
	add(m.Pinned, "pinned")
	add(m.Kind == memory.Summary || m.Kind == memory.Working, string(m.Kind))
	add(len(m.Tags) > 0, "#"+strings.Join(m.Tags, " #"))
	add(m.Ref != "", clip(m.Ref, 80))
	add(!m.Status.Current() && !m.Until.IsZero(), "until "+formatDay(m.Until))
	return strings.Join(traits, " · ")
}

// describeDisputes returns a line for each dispute of m, which starts with prefix.
func describeDisputes(m memory.Memory, prefix string) []string {
	var lines []string
	for _, c := range m.Contests {
		lines = append(lines, prefix+strings.TrimSuffix(c.By+": "+c.Reason, ": "))
	}
	return lines
}

// describeMarks returns a line for each kind of guess that stands against m.
func describeMarks(m memory.Memory) []string {
	var lines []string
	if len(m.Stale) > 0 && m.Stale[0].OtherBranch {
		lines = append(lines, describeStale(m))
	} else if len(m.Stale) > 0 {
		lines = append(lines, describeStale(m)+"; 'loam review' settles it")
	}
	if len(m.Newer) > 0 {
		lines = append(lines, "probably replaced by "+strings.Join(m.Newer, " and ")+"; 'loam review' settles it")
	}
	if len(m.Conflicts) > 0 {
		lines = append(lines, "may conflict with "+strings.Join(m.Conflicts, " and ")+"; 'loam review' settles it")
	}
	return lines
}

// formatDay returns the user's own date of t.
func formatDay(t time.Time) string { return dates.FormatDay(t, time.Local) }

// formatTime returns t in the user's time zone, or "" for the zero time.
func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return dates.In(t, time.Local).Format("2006-01-02 15:04:05 MST")
}

// printMemory prints the result of a command that returns the one memory it changed.
func printMemory(term *terminal, m memory.Memory) error {
	return term.print(api.MemoryResponse{Memory: m}, func() { term.out.memoryLine(m) })
}

// printMemories prints the result of a command that returns the memories it changed.
func printMemories(term *terminal, memories []memory.Memory) error {
	return term.print(api.MemoriesResponse{Memories: memories}, func() { term.out.memoryLines(memories) })
}
