package timeline

import (
	"cmp"
	"strings"
	"time"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/memory"
)

// A Sentence is a description in parts, so that a page can link its ids and show its times in the reader's zone.
type Sentence []Part

// A Part has one of its fields set.
type Part struct {
	Text string
	// ID is a memory's id.
	ID string
	// Evidence is what a contest gave: an id, a URL or any other text.
	Evidence string
	Time     time.Time
}

// Plain returns the sentence as plain text.
func (s Sentence) Plain(formatTime func(time.Time) string) string {
	var b strings.Builder
	for _, part := range s {
		b.WriteString(part.Text + part.ID + part.Evidence)
		if !part.Time.IsZero() {
			b.WriteString(formatTime(part.Time))
		}
	}
	return b.String()
}

// An Entry is an audit entry in words.
type Entry struct {
	Time time.Time
	// What is what was done, and by whom.
	What   Sentence
	Reason string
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

// Describe puts an audit entry into words. sources are the ids that its memory was made from.
func Describe(e memory.AuditEntry, sources []string) Entry {
	described := Entry{Time: e.Time, What: describeAction(e, sources), Reason: e.Reason}
	if actor := Actor(e.Actor); actor != "" {
		described.What = append(described.What, Part{Text: " by " + actor})
	}
	if core.SettlesClash(e) {
		described.Reason = cmp.Or(e.Reason, e.Change)
	}
	return described
}

func describeAction(e memory.AuditEntry, sources []string) Sentence {
	phrase := actionPhrases[e.Action]
	what := cmp.Or(phrase.alone, string(e.Action))
	if e.Change != "" && !core.SettlesClash(e) {
		what += " " + e.Change
	}
	switch {
	case !e.At.IsZero():
		return Sentence{{Text: what + " as of "}, {Time: e.At}}
	case e.Ref != "" && (e.Action == memory.ActionContest || !memory.ValidID(e.Ref)):
		return Sentence{{Text: cmp.Or(phrase.beforeRef, what) + " "}, {Evidence: e.Ref}}
	case e.Ref != "":
		return Sentence{{Text: cmp.Or(phrase.beforeRef, what) + " "}, {ID: e.Ref}}
	case core.IsEnding(e):
		return Sentence{{Text: phrase.beforeRef + " a memory that you cannot read"}}
	case e.Action == memory.ActionSupersede && e.Change != "": // it existed already, and so was not written as anything
		return Sentence{{Text: e.Change}}
	case !makesVersion(e.Action):
		return Sentence{{Text: what}}
	}
	sentence := Sentence{{Text: what}}
	joint := " of "
	for _, id := range sources {
		sentence = append(sentence, Part{Text: joint}, Part{ID: id})
		joint = " and "
	}
	return sentence
}

func makesVersion(action memory.Action) bool {
	return action == memory.ActionSupersede || action == memory.ActionFork || action == memory.ActionMerge
}

// LeadsOn reports whether an entry says that another version was made from its memory, or took its place.
func LeadsOn(e memory.AuditEntry) bool { return e.Ref != "" && makesVersion(e.Action) }

// Actor returns "ana (claude-code)".
func Actor(a memory.Actor) string {
	if a.User == "" || a.Agent == "" {
		return a.User + a.Agent
	}
	return a.User + " (" + a.Agent + ")"
}
