package main

import (
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A world is one user's conversations, with a coding agent or with a personal assistant.
type world struct {
	isProject bool
	facts     []fact
	turns     []turn
	prompts   []prompt
}

// A fact is what the team had stored before the conversations began.
type fact struct {
	Ref, Text string
	// Essential marks the facts that say how to build, test and release.
	Essential bool
}

// A turn is a user's message and its reply.
type turn struct {
	Session, User, Assistant string
	At                       time.Time
	// Durable is all that the user said here which is worth knowing in a month.
	Durable []durable
}

type durable struct{ Quote, Kind string }

// A prompt opens a new conversation. One of the fields after Text says what it needs.
type prompt struct {
	Text string
	// Fact is the ref of a fact.
	Fact string
	// Chat is some words of the only turn that has the answer.
	Chat string
	// Said is a durable quote that the answer must respect.
	Said    string
	Nothing bool
}

// dayAfter returns the time at which the prompts are sent.
func (w world) dayAfter() time.Time { return w.turns[len(w.turns)-1].At.AddDate(0, 0, 1) }

func readWorlds(dir string) []world {
	var worlds []world
	for _, path := range must.Get(filepath.Glob(filepath.Join(dir, "*.jsonl"))) {
		worlds = append(worlds, readWorld(path))
	}
	if len(worlds) == 0 {
		panic("there are no worlds in " + dir)
	}
	return worlds
}

func readWorld(path string) world {
	var w world
	for _, line := range must.ReadLines[json.RawMessage](path) {
		switch head := decode[struct{ Type, Kind string }](line); head.Type {
		case "world":
			w.isProject = head.Kind == "project"
		case "fact":
			w.facts = append(w.facts, decode[fact](line))
		case "turn":
			w.turns = append(w.turns, decode[turn](line))
		case "prompt":
			w.prompts = append(w.prompts, decode[prompt](line))
		default:
			panic(path + " has a line of the unknown type " + head.Type)
		}
	}
	return w
}

func decode[T any](line json.RawMessage) (value T) {
	must.Do(json.Unmarshal(line, &value))
	return value
}
