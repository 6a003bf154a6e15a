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

	"github.com/loam-memory/loam/internal/importer"
	"github.com/loam-memory/loam/memory"
)

// A ledger makes up one writer's ops, and works out by rules of its own what the store
// must hold once they are acknowledged. Writers share shards, but not memories.
type ledger struct {
	writer  int
	random  *rand.Rand
	kinds   []string // of op, to choose from
	serial  int
	book    book
	pending *op // sent, and not acknowledged
	erased  map[string]bool

	acknowledged map[string]int // by kind
	// Of the ops that were pending, landed took effect and dropped did not.
	landed, dropped int
}

// A book is memories by name: the word that each text starts with.
type book map[string]entry

type entry struct {
	ID, Text, Key           string
	Status                  memory.Status
	Episode, Forked, Tagged bool
	Importance, Hits        int
	Links                   []string // names, in order
	Changes                 int      // audit entries
}

var names = regexp.MustCompile(`w\dn\d{6}x`)

func nameOf(text string) string { return names.FindString(text) }

var opKinds = strings.Fields("remember batch keyed import turn supersede fork merge retract contest resolve restore set used erase retain embed recall")

func newLedger(writer int, seed uint64) *ledger {
	return &ledger{writer: writer, random: rand.New(rand.NewPCG(seed, 0)), kinds: opKinds, book: book{}, erased: map[string]bool{}, acknowledged: map[string]int{}}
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
		l.advance(l.book.after(o, ids))
		l.acknowledged[o.Kind]++
	}
	return nil
}

func (l *ledger) advance(to book) {
	for name := range l.book {
		if _, kept := to[name]; !kept {
			l.erased[name] = true
		}
	}
	l.book, l.pending = to, nil
}

// settle returns an error unless the writer's part of what is stored is its book, with all
// of any pending op or none of it.
func (l *ledger) settle(stored book) error {
	mine := maps.Clone(stored)
	maps.DeleteFunc(mine, func(name string, _ entry) bool { return name[1] != byte('0'+l.writer) })
	differs := func(want book) string { return cmp.Diff(want, mine, cmpopts.EquateEmpty()) }
	diff := differs(l.book)
	switch {
	case l.pending == nil:
	case diff == "":
		l.dropped++
	default:
		var ids []string
		for _, text := range l.pending.Texts {
			ids = append(ids, mine[nameOf(text)].ID)
		}
		if differs(l.book.after(*l.pending, ids)) != "" {
			return fmt.Errorf("writer %d has neither all nor none of a %s (-acknowledged +stored):\n%.3000s", l.writer, l.pending.Kind, diff)
		}
		l.landed, diff = l.landed+1, ""
	}
	if diff != "" {
		return fmt.Errorf("writer %d (-acknowledged +stored):\n%.3000s", l.writer, diff)
	}
	l.advance(mine)
	return nil
}

func readExport(export string) book {
	var rows []importer.Row
	named := map[string]string{}
	for line := range strings.Lines(export) {
		var r importer.Row
		if check(json.Unmarshal([]byte(line), &r)); r.State == nil && (r.Kind == memory.Fact || r.Kind == memory.Episode) { // the rest are a server's and its visitors'
			require(nameOf(r.Text) != "", "nobody wrote %s", line)
			rows, named[r.ID] = append(rows, r), nameOf(r.Text)
		}
	}
	b := book{}
	for _, r := range rows {
		e := entry{
			ID: r.ID, Text: r.Text, Key: r.Key, Status: r.Status, Episode: r.Kind == memory.Episode, Tagged: len(r.Tags) > 0,
			Importance: r.Importance, Hits: len(r.Uses), Changes: len(r.History), Forked: len(r.History) > 0 && r.History[0].Action == memory.ActionFork,
		}
		for _, l := range r.Links {
			e.Links = append(e.Links, named[l.To])
		}
		slices.Sort(e.Links)
		b[named[r.ID]] = e
	}
	require(len(b) == len(rows), "a memory is stored twice")
	return b
}
