package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// A ledger generates one writer's ops. It is also a model of the store: it works out, independently
// of Loam, what the store must hold once they are acknowledged. Writers share shards, but not
// memories.
type ledger struct {
	writer   int
	random   *rand.Rand
	kinds    []string // of op, to choose from
	serial   int
	contents contents
	pending  *op // sent, and not acknowledged
	erased   map[string]bool

	acknowledged map[string]int // by kind
	// Of the ops that were pending when a writer died, applied took effect and dropped did not.
	applied, dropped int
}

// contents holds memories by name. A memory's name is the word that its text starts with.
type contents map[string]entry

type entry struct {
	ID, Text, Key           string
	Status                  memory.Status
	Episode, Forked, Tagged bool
	Importance, Hits        int
	Links                   []string // names, in order
	Changes                 int      // audit entries
	// Ticket is a value of its metadata, and Commit is that of its anchors.
	Ticket, Commit string
	// ReplacedBy names the existing fact that has superseded it, which a restore would undo.
	ReplacedBy string
	// Dismissed says that its history has a dismissal.
	Dismissed bool
}

var names = regexp.MustCompile(`w\dn\d{6}x`)

func nameOf(text string) string { return names.FindString(text) }

var opKinds = strings.Fields(`remember batch keyed import turn supersede fork merge retract contest resolve restore
	set used erase retain embed recall
	annotated anchor supersede-by undo accept-pair dismiss-pair accept-contest dismiss-contest updates scrubbing`)

// kindsExcept returns every kind of op but some.
func kindsExcept(some ...string) []string {
	return slices.DeleteFunc(slices.Clone(opKinds), func(kind string) bool { return slices.Contains(some, kind) })
}

func newLedger(writer int, seed uint64) *ledger {
	return &ledger{
		writer:       writer,
		random:       rand.New(rand.NewPCG(seed, 0)),
		kinds:        opKinds,
		contents:     contents{},
		erased:       map[string]bool{},
		acknowledged: map[string]int{},
	}
}

// write sends n ops, one at a time. It stops at the first error, whose op stays pending.
func (l *ledger) write(n int, send func(op) ([]string, error)) error {
	for range n {
		o := l.next()
		l.pending = &o
		ids, err := send(o)
		if err != nil {
			return fmt.Errorf("%s: %w", o.Kind, err)
		}
		l.advance(l.contents.after(o, ids))
		l.acknowledged[o.Kind]++
	}
	return nil
}

func (l *ledger) advance(to contents) {
	for name := range l.contents {
		if _, kept := to[name]; !kept {
			l.erased[name] = true
		}
	}
	l.contents, l.pending = to, nil
}

// settle returns an error unless the writer's memories in the store match the ledger. A pending op
// must have taken effect either completely or not at all.
func (l *ledger) settle(stored contents) error {
	mine := maps.Clone(stored)
	maps.DeleteFunc(mine, func(name string, _ entry) bool { return name[1] != byte('0'+l.writer) })
	differs := func(want contents) string { return cmp.Diff(want, mine, cmpopts.EquateEmpty()) }
	diff := differs(l.contents)
	switch {
	case l.pending == nil:
	case diff == "":
		l.dropped++
	default:
		var ids []string
		for _, text := range l.pending.Texts {
			ids = append(ids, mine[nameOf(text)].ID)
		}
		if differs(l.contents.after(*l.pending, ids)) != "" {
			return fmt.Errorf("writer %d has neither all nor none of a %s (-acknowledged +stored):\n%.3000s",
				l.writer, l.pending.Kind, diff)
		}
		l.applied++
		diff = ""
	}
	if diff != "" {
		return fmt.Errorf("writer %d (-acknowledged +stored):\n%.3000s", l.writer, diff)
	}
	l.advance(mine)
	return nil
}

// readRows returns the facts and episodes of an export. Its other rows were made by a server or its
// visitors, and not by a writer.
func readRows(export string) (rows []importer.Row) {
	for line := range strings.Lines(export) {
		var r importer.Row
		check(json.Unmarshal([]byte(line), &r))
		if r.State == nil && (r.Kind == memory.Fact || r.Kind == memory.Episode) {
			require(nameOf(r.Text) != "", "nobody wrote %s", line)
			rows = append(rows, r)
		}
	}
	return rows
}

func readExport(export string) contents {
	rows := readRows(export)
	named := map[string]string{}
	for _, r := range rows {
		named[r.ID] = nameOf(r.Text)
	}
	b := contents{}
	for _, r := range rows {
		b[named[r.ID]] = readEntry(r, named)
	}
	require(len(b) == len(rows), "a memory is stored twice")
	return b
}

// readEntry returns what a ledger knows of a row, given the name that goes with each id.
func readEntry(r importer.Row, named map[string]string) entry {
	e := entry{
		ID: r.ID, Text: r.Text, Key: r.Key, Status: r.Status, Episode: r.Kind == memory.Episode, Tagged: len(r.Tags) > 0,
		Importance: r.Importance, Hits: len(r.Uses), Changes: len(r.History), Ticket: r.Metadata["ticket"],
		Forked: len(r.History) > 0 && r.History[0].Action == memory.ActionFork,
	}
	if r.Anchors != nil {
		e.Commit = r.Anchors.Commit
	}
	for _, change := range r.History {
		switch {
		case change.Action == memory.ActionDismiss:
			e.Dismissed = true
		case change.Action == memory.ActionRestore:
			e.ReplacedBy = ""
		case change.Change == core.ByExisting:
			e.ReplacedBy = named[change.Ref]
		}
	}
	for _, l := range r.Links {
		e.Links = append(e.Links, named[l.To])
	}
	slices.Sort(e.Links)
	return e
}
