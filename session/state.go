package session

import (
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/loam-memory/loam/memory"
)

// A Projection maps the state name of each filled slot to its value.
type Projection map[string]string

// State holds an agent's or a task's named values. A value that the host has set hides a slot of
// the same name. Loam stores none of this state. Values with the prefix "turn:" are cleared when a
// turn ends. The host may keep those with "user:", "app:" and "session:" as it sees fit.
//
// The zero State is empty, and it is safe for concurrent use.
type State struct {
	mu    sync.Mutex
	own   map[string]string
	slots Projection
}

var (
	stateName = regexp.MustCompile(`^(user|app|session|turn):[\w.-]+$`)
	// placeholder also matches a misspelt prefix, so that it can be reported.
	placeholder = regexp.MustCompile(`\{[A-Za-z]+:[\w.-]+\}`)
)

func checkStateName(name string) error {
	if stateName.MatchString(name) {
		return nil
	}
	return memory.Errorf(memory.ErrInvalid, "%q is no name of state; write user:, app:, session: or turn: and then a word", name)
}

// Set sets a value, such as that of "session:city".
func (s *State) Set(name, value string) error {
	if err := checkStateName(name); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.own == nil {
		s.own = map[string]string{}
	}
	s.own[name] = value
	return nil
}

// Unset undoes a Set.
func (s *State) Unset(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.own, name)
}

// Get returns a value, and whether there is one.
func (s *State) Get(name string) (string, bool) {
	value, ok := s.All()[name]
	return value, ok
}

// All returns a copy of every value.
func (s *State) All() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string]string{}
	maps.Copy(all, s.slots)
	maps.Copy(all, s.own)
	return all
}

// Project replaces the values of all the slots with p. It is meant to be called by a binding.
func (s *State) Project(p Projection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slots = maps.Clone(p)
}

// Fill returns a template with each {name} replaced by its value, or by "unknown".
func (s *State) Fill(template string) string {
	filled, _ := fill(template, s.All())
	return filled
}

// fill replaces the placeholders in a template, and reports whether every one had a value.
// Placeholders inside the values are not replaced.
func fill(template string, values map[string]string) (filled string, whole bool) {
	whole = true
	filled = placeholder.ReplaceAllStringFunc(template, func(found string) string {
		value, ok := values[found[1:len(found)-1]]
		if !ok {
			value, whole = "unknown", false
		}
		return value
	})
	return filled, whole
}

// EndTurn unsets the values with the prefix turn.
func (s *State) EndTurn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.own, func(name, _ string) bool { return strings.HasPrefix(name, "turn:") })
}
