package learn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/internal/learn/extract"
	"github.com/loam-memory/loam/internal/learn/said"
	"github.com/loam-memory/loam/internal/search/claim"
	"github.com/loam-memory/loam/internal/search/index"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
)

const (
	// mostEvidence is how many episodes a fact is linked to, if the user keeps saying it.
	mostEvidence = 5
	// mostShown is how many learned facts, and how many rejected ones, a language model is shown.
	mostShown = 40
	// mostRejected is how many retracted facts a new one is compared with. Any others count only if their text is the same.
	mostRejected = 200
)

// A finding is a fact that an episode states.
type finding struct {
	extract.Fact
	episode string
	// by names the language model that found it, if one did.
	by string
}

// A modelFailure is a language model's error, after which the rules did its work.
type modelFailure struct{ error }

func isModelFailure(err error) bool {
	_, is := errors.AsType[modelFailure](err)
	return is
}

// study learns from a lesson's episodes, and returns how many it has dealt with. With a model it stops
// at the deadline, or at the first episode that has facts, since the model must be shown those for the next.
func study(c *core.Call, s lesson, model chat.Model, deadline time.Time) (done int, modelErr error) {
	var findings []finding
	for _, id := range s.Episodes {
		if model != nil && done > 0 && (len(findings) > 0 || time.Now().After(deadline)) {
			break
		}
		found, err := read(c, id, model)
		if isModelFailure(err) {
			modelErr = err
			model = nil
			found, err = read(c, id, nil)
		}
		if err != nil {
			return 0, err
		}
		findings = append(findings, found...)
		done++
	}
	return done, cmp.Or(commit(c, s, done, findings), modelErr)
}

// read returns the facts that an episode states, apart from those that its user has rejected.
func read(c *core.Call, id string, model chat.Model) ([]finding, error) {
	var episode *store.Record
	err := c.View(func(snap store.Snapshot) error {
		found, err := snap.ByID(id)
		episode = core.ByID(found)[id]
		return err
	})
	if err != nil || !isEvidence(c, episode) {
		return nil, err
	}
	var facts []extract.Fact
	if model == nil {
		for _, s := range said.Durable(episode.Text) {
			facts = append(facts, extract.Fact{Text: s.Text, Kind: string(s.Kind)})
		}
	}
	if len(facts) == 0 && (model == nil || !said.MayState(episode.Text)) {
		return nil, nil
	}
	known, rejected, err := learnedBefore(c, episode.Scope)
	if err != nil {
		return nil, err
	}
	var by string
	if model != nil {
		by = model.Name()
		if facts, err = ask(c, model, episode.Text, known, rejected); err != nil {
			return nil, cmp.Or(c.Ctx.Err(), error(modelFailure{fmt.Errorf("cannot ask %s what a user said: %w", by, err)}))
		}
	}
	var findings []finding
	for _, f := range facts {
		if core.HasMaskedSecret(f.Text) { // what it had to say is gone
			continue
		}
		stated := claim.Parse(f.Text)
		if !slices.ContainsFunc(rejected, func(text string) bool { return stated.Restates(claim.Parse(text)) }) {
			findings = append(findings, finding{Fact: f, episode: id, by: by})
		}
	}
	return findings, nil
}

// isEvidence reports whether an episode, which may be nil, still stands.
func isEvidence(c *core.Call, episode *store.Record) bool {
	return episode != nil && episode.Status != memory.Retracted && c.Sees(episode)
}

func ask(c *core.Call, model chat.Model, text string, known []extract.Fact, rejected []string) ([]extract.Fact, error) {
	request := extract.Request{Known: known, Rejected: rejected[:min(len(rejected), mostShown)], Said: extract.Shorten(text)}
	reply, err := model.ReplyJSON(c.Ctx, request.Messages())
	if err != nil {
		return nil, err
	}
	return request.Parse(reply)
}

// learnedBefore returns the latest facts that were learned in a scope: those that stand, and the texts of
// those that the user has retracted.
func learnedBefore(c *core.Call, scope string) (known []extract.Fact, rejected []string, err error) {
	err = c.ReadIndex(store.Shard{Scope: scope, Owner: memory.Owner{User: c.User}}, func(snap store.Snapshot, v index.View) error {
		latest := func(most int, statuses ...memory.Status) ([]*store.Record, error) {
			views := []index.View{v}
			f := index.Filter{Now: c.Now(), Kinds: []memory.Kind{memory.Fact}, Tags: []string{core.LearnedTag}, Statuses: statuses}
			return core.FetchLatest(snap, views, f, most)
		}
		current, err := latest(mostShown, memory.Active, memory.Contested)
		if err != nil {
			return err
		}
		retracted, err := latest(mostRejected, memory.Retracted)
		known, rejected = nil, nil
		for _, r := range current {
			known = append(known, extract.Fact{Key: r.Key, Text: r.Text})
		}
		for _, r := range retracted {
			if core.IsRejected(r) {
				rejected = append(rejected, r.Text)
			}
		}
		return err
	})
	return known, rejected, err
}

// commit stores the findings, and takes the first done episodes off their lesson. It does nothing if
// another process has done either.
func commit(c *core.Call, s lesson, done int, findings []finding) error {
	var created []string
	err := c.Write(func(tx *core.Tx) error {
		created = nil
		record, err := state.Lesson.Get(tx.Snap, s.record.Key)
		if err != nil || record.Version != s.record.Version {
			return err
		}
		if left := s.Episodes[done:]; len(left) == 0 {
			tx.DeleteState(record)
		} else {
			record.Value, _ = json.Marshal(core.Lesson{Episodes: left, Queued: s.Queued}) // it has been encoded before
			tx.PutState(record)
		}
		for _, f := range findings {
			id, err := plan(tx, f)
			if err != nil {
				return err
			}
			if id != "" {
				created = append(created, id)
			}
		}
		return nil
	})
	if err == nil && len(created) > 0 {
		c.Publish(memory.EventWritten, string(core.Created), created...)
	}
	return err
}

// plan plans the storing of a finding, and returns the new fact's id if there is one.
func plan(tx *core.Tx, f finding) (id string, _ error) {
	if _, err := tx.Hold(tx.Snap.ByID(f.episode)); err != nil {
		return "", err
	}
	episode := tx.Held(f.episode)
	if !isEvidence(tx.Call, episode) {
		return "", nil
	}
	evidence := memory.Link{Type: memory.DerivedFrom, To: episode.ID}
	m := memory.Memory{
		ID: memory.NewID(), Scope: episode.Scope, Private: true, Text: f.Text, Key: f.Key, Tags: tagsOf(f.Fact),
		At: episode.At, User: tx.User, Agent: episode.Agent, Links: []memory.Link{evidence},
	}
	if m.At.After(tx.Time) {
		m.At = tx.Time
	}
	p, err := prepare(tx, m)
	if p == nil {
		return "", err
	}
	r, outcome, err := tx.Settle(p, memory.ActionRemember)
	if errors.Is(err, memory.ErrConflict) { // the user has retracted it
		return "", nil
	}
	if err != nil {
		return "", err
	}
	tx.Put(episode) // unchanged, so that an erasure or a taking back of it cannot miss the fact
	if outcome != core.Duplicate {
		r.Audit[0].Reason = "learned from what the user said"
		if f.by != "" {
			r.Audit[0].Reason += ", by " + f.by
		}
		return r.ID, nil
	}
	if had := core.Evidence(r); len(had) > 0 && len(had) < mostEvidence && !slices.Contains(had, episode.ID) {
		r.Links = append(r.Links, evidence)
		tx.Put(r)
	}
	return "", nil
}

// prepare checks and loads a fact. It returns nil for one that is not valid, as a model's may not be.
func prepare(tx *core.Tx, m memory.Memory) (*core.Pending, error) {
	p, err := tx.Prepare(m)
	if err != nil {
		return nil, nil //nolint:nilerr // the lesson goes on without it
	}
	if err := tx.Load(p); err != nil {
		return nil, err
	}
	if holder := tx.KeyHolder(&p.Record); holder != nil && core.Evidence(holder) == nil {
		p.Key = "" // a model's choice of key must not end a fact that a person wrote
	}
	return p, nil
}

func tagsOf(f extract.Fact) []string {
	kind := said.Kind(f.Kind)
	if f.Kind == "" { // the model did not say
		if stated := said.Durable(f.Quote); len(stated) > 0 {
			kind = stated[0].Kind
		}
	}
	if kind == said.Instruction || kind == said.Personal {
		return []string{core.LearnedTag, string(kind)}
	}
	return []string{core.LearnedTag}
}
