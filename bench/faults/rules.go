package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loam-memory/loam/memory"
)

// maxMemories bounds a writer's part of the store.
const maxMemories = 120

var words = strings.Fields("deploy cache order retry queue token schema rollback alert index shard backup login invoice")

func isCurrent(e entry) bool { return e.Status == memory.Active || e.Status == memory.Contested }

func isFact(e entry) bool { return isCurrent(e) && !e.Episode }

// isUnkeyedFact leaves out keyed facts, because freeing a key brings in rules that the ledger does
// not model.
func isUnkeyedFact(e entry) bool { return isFact(e) && e.Key == "" }

// isPairable leaves out forks, whose links an erasure does not follow, and facts that may have been
// dismissed with the other already.
func isPairable(e entry) bool { return isUnkeyedFact(e) && !e.Forked && !e.Dismissed }

func isContested(e entry) bool { return e.Status == memory.Contested }

// shapes gives, for each kind of op, how many texts and ids it takes, and which memories it can act on.
var shapes = map[string]struct {
	texts, ids int
	takes      func(entry) bool
}{
	"remember": {texts: 1}, "keyed": {texts: 1}, "turn": {texts: 2}, "batch": {texts: 5}, "import": {texts: 20},
	"supersede": {1, 1, isFact}, "fork": {1, 1, isFact}, "merge": {1, 3, isUnkeyedFact},
	"retract": {0, 2, isUnkeyedFact}, "set": {0, 2, isUnkeyedFact}, "used": {0, 3, isCurrent},
	"contest": {0, 1, isFact}, "recall": {0, 1, isFact},
	"annotated": {texts: 1}, "anchor": {0, 2, isFact},
	"supersede-by": {0, 2, isPairable}, "accept-pair": {0, 2, isPairable}, "dismiss-pair": {0, 2, isPairable},
	"resolve": {0, 1, isContested}, "dismiss-contest": {0, 1, isContested},
	"accept-contest": {0, 1, func(e entry) bool { return isContested(e) && e.Key == "" }},
	"undo":           {0, 1, func(e entry) bool { return e.ReplacedBy != "" }},
	"restore":        {0, 1, func(e entry) bool { return e.Status == memory.Retracted || e.Status == memory.Archived }},
	"erase":          {0, 20, func(e entry) bool { return e.Status != memory.Superseded }},
}

// next returns an op that the engine should accept.
func (l *ledger) next() op {
	for {
		o := op{Kind: l.kinds[l.random.IntN(len(l.kinds))], Writer: l.writer, Importance: 1 + l.random.IntN(5)}
		if len(l.contents) > maxMemories {
			o.Kind = "erase"
		}
		shape := shapes[o.Kind]
		if shape.ids > 0 {
			o.about = slices.Sorted(maps.Keys(l.contents))
			o.about = slices.DeleteFunc(o.about, func(name string) bool { return !shape.takes(l.contents[name]) })
			if len(o.about) < shape.ids {
				continue
			}
			l.random.Shuffle(len(o.about), func(i, j int) { o.about[i], o.about[j] = o.about[j], o.about[i] })
			o.about = o.about[:shape.ids]
		}
		for _, name := range o.about {
			o.IDs = append(o.IDs, l.contents[name].ID)
		}
		for range shape.texts {
			l.serial++
			text := []string{fmt.Sprintf("w%dn%06dx", l.writer, l.serial)}
			for range 2 + l.random.IntN(12) {
				text = append(text, words[l.random.IntN(len(words))])
			}
			o.Texts = append(o.Texts, strings.Join(text, " "))
		}
		o.Token = fmt.Sprint("t", l.random.Uint64())
		switch o.Kind {
		case "keyed":
			o.Key = fmt.Sprint("key", l.writer, ".", l.random.IntN(3))
		case "recall":
			o.Key = o.about[0]
		}
		return o
	}
}

// after returns b as o leaves it, given the ids of the memories that o made.
func (b contents) after(o op, ids []string) contents {
	b = maps.Clone(b)
	switch o.Kind {
	case "erase":
		b.erase(o.about...)
	case "supersede-by", "accept-pair":
		b.replace(o.about[0], o.about[1])
	case "undo":
		b.undoReplace(o.about[0])
	case "dismiss-pair":
		b.dismiss(o.about[0])
	default:
		b.revise(o, ids)
	}
	return b
}

// revise changes each memory that o is about, and adds those that it makes from them.
func (b contents) revise(o op, ids []string) {
	about := o.about
	for name, e := range b {
		if isCurrent(e) && (o.Kind == "keyed" && e.Key == o.Key || o.Kind == "retain" && e.Tagged) {
			about = append(about, name)
		}
	}
	made := entry{
		Status:  memory.Active,
		Episode: o.Kind == "turn",
		Forked:  o.Kind == "fork",
		Key:     o.Key,
		Changes: 1,
		Links:   slices.Sorted(slices.Values(about)),
	}
	if o.Kind == "annotated" {
		made.Ticket, made.Commit = o.Token, o.Token
	}
	for _, name := range about {
		was := b[name]
		b[name] = was.after(o)
		if o.Kind != "keyed" {
			made.Importance = max(made.Importance, was.Importance)
			made.Tagged = made.Tagged || was.Tagged
			made.Commit = cmp.Or(made.Commit, was.Commit)
		}
		if o.Kind == "supersede" {
			made.Key = was.Key
		}
	}
	if made.Importance == 0 {
		made.Importance = 3
	}
	for i, text := range o.Texts {
		made.ID, made.Text = ids[i], text
		b[nameOf(text)] = made
	}
}

// after returns e as it is left by an op that is about it.
func (e entry) after(o op) entry {
	switch o.Kind {
	case "recall":
		return e
	case "used":
		e.Hits++
		return e
	case "set":
		if e.Tagged && e.Importance == o.Importance {
			return e
		}
		e.Tagged, e.Importance = true, o.Importance
	case "keyed", "supersede", "merge":
		e.Status = memory.Superseded
	case "anchor":
		e.Commit = o.Token
	case "retract", "accept-contest":
		e.Status = memory.Retracted
	case "contest":
		e.Status = memory.Contested
	case "resolve", "dismiss-contest", "restore":
		e.Status = memory.Active
	case "retain":
		e.Status = memory.Archived
	}
	e.Changes++
	return e
}

// replace has one fact supersede another. A higher importance passes to the one that stays.
func (b contents) replace(oldName, byName string) {
	old, by := b[oldName], b[byName]
	old.Status, old.ReplacedBy = memory.Superseded, byName
	old.Changes++
	by.Links = slices.Sorted(slices.Values(slices.Concat(by.Links, []string{oldName})))
	if old.Importance > by.Importance {
		by.Importance = old.Importance
		by.Changes++
	}
	b[oldName], b[byName] = old, by
}

// undoReplace makes a replaced fact active again, and dismisses the pair.
func (b contents) undoReplace(name string) {
	old := b[name]
	b.unlink(old.ReplacedBy, name)
	old.Status, old.ReplacedBy = memory.Active, ""
	old.Changes++
	b[name] = old
	b.dismiss(name)
}

// dismiss records a dismissal in the history of a pair's first fact.
func (b contents) dismiss(name string) {
	e := b[name]
	e.Dismissed = true
	e.Changes++
	b[name] = e
}

func (b contents) unlink(from, to string) {
	e := b[from]
	if i := slices.Index(e.Links, to); i >= 0 {
		e.Links = slices.Delete(slices.Clone(e.Links), i, i+1)
		b[from] = e
	}
}

// erase removes memories and their earlier versions, and the links to them.
func (b contents) erase(names ...string) {
	for _, name := range names {
		e := b[name]
		delete(b, name)
		for _, parent := range e.Links {
			if !e.Forked {
				b.erase(parent)
			}
		}
		for other := range b {
			b.unlink(other, name)
		}
	}
}
