package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// textColumn is where a memory's text starts, after its id and date.
const textColumn = len("7hq2m4x9c1ab  2026-03-04  ")

func (p *printer) label(m memory.Memory) string {
	return p.paint(cyan, m.ID) + "  " + p.paint(dim, m.At.Format(time.DateOnly)) + "  "
}

// spoken returns m's text with its speaker or key in front.
func spoken(m memory.Memory) string {
	if m.Text == "" {
		return "(not yours to read)"
	}
	if lead := cmp.Or(m.Key, m.Speaker); lead != "" {
		return lead + ": " + m.Text
	}
	return m.Text
}

// warning returns what a reader must know before trusting m.
func (p *printer) warning(m memory.Memory) (painted string, width int) {
	if m.Status == memory.Active {
		return "", 0
	}
	mark := "[" + string(m.Status) + "] "
	return p.paint(yellow, mark), len(mark)
}

// line prints m on one line.
func (p *printer) line(m memory.Memory) {
	warning, used := p.warning(m)
	p.printf("%s%s%s\n", p.label(m), warning, clip(spoken(m), max(30, cmp.Or(p.width, 160)-textColumn-used)))
}

func (p *printer) lines(memories []memory.Memory) {
	for _, m := range memories {
		p.line(m)
	}
}

// paragraph prints m's text, then what sets it apart from a plain fact of scope,
// then the notes.
func (p *printer) paragraph(m memory.Memory, scope string, notes ...string) {
	warning, _ := p.warning(m)
	p.printf("%s%s%s\n", p.label(m), warning, p.hang(spoken(m), textColumn))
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
	add(!m.Until.IsZero(), "until "+m.Until.Format(time.DateOnly))
	for _, note := range slices.Concat([]string{strings.Join(traits, " · ")}, disputes(m, "contested by "), notes) {
		if note != "" {
			p.printf("%*s%s\n", textColumn, "", p.paint(dim, p.hang(note, textColumn)))
		}
	}
}

func disputes(m memory.Memory, lead string) (lines []string) {
	for _, c := range m.Contests {
		lines = append(lines, lead+strings.TrimSuffix(c.By+": "+c.Reason, ": "))
	}
	return lines
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("2006-01-02 15:04:05 UTC")
}

// who returns "ana (claude-code)".
func who(a memory.Actor) string {
	if a.User == "" || a.Agent == "" {
		return a.User + a.Agent
	}
	return a.User + " (" + a.Agent + ")"
}

// printMemories prints the result of a command that returns the memories it changed.
func (a *app) printMemories(memories []memory.Memory) error {
	return a.print(map[string][]memory.Memory{"memories": memories}, func() { a.out.lines(memories) })
}
