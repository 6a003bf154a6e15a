package session

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/loam-memory/loam/memory"
)

// A Problem is one thing that is wrong with a spec.
type Problem struct {
	// Line is 0 in a spec that was not loaded from text.
	Line int
	// Path is where it is, such as "memory.slots[1].to".
	Path   string
	Detail string
}

func (p Problem) String() string {
	var parts []string
	if p.Line > 0 {
		parts = append(parts, fmt.Sprint("line ", p.Line))
	}
	if p.Path != "" {
		parts = append(parts, p.Path)
	}
	return strings.Join(append(parts, p.Detail), ": ")
}

// Problems is the error of a bad spec, in order of line. It is [memory.ErrInvalid].
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns [memory.ErrInvalid].
func (Problems) Unwrap() error { return memory.ErrInvalid }

// A checker collects the problems of a spec, at most one for each path.
type checker struct {
	lines    map[string]int
	problems Problems
}

// fail records a problem, unless one is already recorded for path or for a section that contains it.
func (c *checker) fail(path, format string, args ...any) {
	const maxProblems = 100
	reported := func(p Problem) bool { return p.Path == path || strings.HasPrefix(path, p.Path+".") }
	if len(c.problems) == maxProblems || slices.ContainsFunc(c.problems, reported) {
		return
	}
	at := path
	for c.lines[at] == 0 && at != "" { // a missing field is reported at the line of its parent
		at = at[:max(0, strings.LastIndexAny(at, ".["))]
	}
	c.problems = append(c.problems, Problem{Line: c.lines[at], Path: path, Detail: fmt.Sprintf(format, args...)})
}

func (c *checker) err() error {
	if len(c.problems) == 0 {
		return nil
	}
	slices.SortStableFunc(c.problems, func(a, b Problem) int { return a.Line - b.Line })
	return c.problems
}

// A part is the agent itself, or one of its tasks.
type part struct {
	path, instructions string
	memory             *MemorySpec
	effects            []Effect
}

func (s *Spec) parts() []part {
	parts := []part{{"", s.Instructions, s.Memory, s.Effects}}
	for i, t := range s.Tasks {
		parts = append(parts, part{fmt.Sprintf("tasks[%d].", i), t.Instructions, t.Memory, t.Effects})
	}
	return parts
}

func (c *checker) spec(s *Spec) {
	names := map[string]bool{}
	for i, t := range s.Tasks {
		c.name(fmt.Sprintf("tasks[%d].name", i), t.Name, names)
	}
	for _, p := range s.parts() {
		c.template(p.path+"instructions", p.instructions)
		if p.memory != nil {
			c.memory(p.path+"memory", p.memory)
		}
		names = map[string]bool{}
		for i, e := range p.effects {
			path := fmt.Sprintf("%seffects[%d]", p.path, i)
			c.name(path+".name", e.Name, names)
			c.name(path+".on", e.On, map[string]bool{})
			if e.Remember == nil {
				c.fail(path+".remember", "is missing; it is what the effect does")
				continue
			}
			if strings.TrimSpace(e.Remember.Text) == "" {
				c.fail(path+".remember.text", "is missing")
			}
			c.template(path+".remember.text", e.Remember.Text)
			c.template(path+".remember.key", e.Remember.Key)
			c.line(path+".remember.key", e.Remember.Key)
			if p.memory == nil {
				c.fail(path+".remember", "has nowhere to write; add a memory section beside these effects")
			}
		}
	}
}

var word = regexp.MustCompile(`^[\w.-]+$`)

func (c *checker) name(path, name string, taken map[string]bool) {
	switch {
	case name == "":
		c.fail(path, "is missing")
	case !word.MatchString(name):
		c.fail(path, "%q may have only letters, digits, and _ . -", name)
	case taken[name]:
		c.fail(path, "%q is used twice", name)
	}
	taken[name] = true
}

func (c *checker) memory(path string, m *MemorySpec) {
	c.line(path+".scope", m.Scope)
	if conv := m.Conversation; conv != nil {
		if !slices.Contains([]string{"", "rolling_summary", "truncation", "none"}, conv.Strategy) {
			c.fail(path+".conversation.strategy", "%q is unknown; use rolling_summary, truncation or none", conv.Strategy)
		}
		if conv.Budget < 0 {
			c.fail(path+".conversation.budget", "cannot be negative")
		}
		if conv.Recent < 0 {
			c.fail(path+".conversation.recent", "cannot be negative")
		}
	}
	filled := map[string]bool{}
	for i, slot := range m.Slots {
		path := fmt.Sprintf("%s.slots[%d]", path, i)
		if strings.TrimSpace(slot.Key) == "" || len(slot.Key) > memory.MaxNameBytes || strings.ContainsFunc(slot.Key, unicode.IsControl) {
			c.fail(path+".key", "must be a memory's key: one line of at most %d bytes", memory.MaxNameBytes)
		}
		if err := checkStateName(slot.To); err != nil {
			c.fail(path+".to", "%v", err)
		} else if filled[slot.To] {
			c.fail(path+".to", "%s is filled by another slot", slot.To)
		}
		filled[slot.To] = true
	}
}

func (c *checker) template(path, template string) {
	for _, found := range placeholder.FindAllString(template, -1) {
		if err := checkStateName(found[1 : len(found)-1]); err != nil {
			c.fail(path, "%v (for plain text, put a space after the colon)", err)
		}
	}
}

func (c *checker) line(path, s string) {
	if strings.ContainsFunc(strings.TrimSpace(s), unicode.IsControl) {
		c.fail(path, "must be one line")
	}
}

// binding checks that b can do all that s asks.
func (c *checker) binding(s *Spec, b Binding) {
	_, doesTasks := b.(TaskBinding)
	for _, p := range s.parts() {
		switch {
		case p.memory == nil:
		case b == nil:
			c.fail(p.path+"memory", "needs a binding, and none was given")
			for i := range p.effects {
				c.fail(fmt.Sprintf("%seffects[%d].remember", p.path, i), "needs a binding, and none was given")
			}
		case p.path != "" && !doesTasks:
			c.fail(p.path+"memory", "the binding %T has no memory for tasks; it would have to be a TaskBinding", b)
		}
	}
}
