package meaning

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/loam-memory/loam/internal/core/state"
	"github.com/loam-memory/loam/store"
)

// A named embedder was chosen by a name, such as a folder's, that stays the same when its
// weights change. Nothing else would show that damage has made it another model.
type named interface{ Name() string }

// Check returns what is wrong with the embedder: that it fails, cannot tell texts apart,
// or is not the model that the tenant knew by its name.
func (s *Service) Check(ctx context.Context, tenant string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, chance, _, err := s.compare(ctx, strayQueries[:4], strayPassages[:4])
	if err != nil {
		return fmt.Errorf("the embedder fails, so recall is by words alone: %w", err)
	}
	if chance > 0.99 {
		return errors.New("all texts look alike to the model, so its weights are damaged; get it again")
	}
	model, ok := s.embedder.(named)
	if !ok {
		return nil
	}
	record, was, err := s.readName(ctx, tenant, model)
	if is := s.embedder.Model().ID; record.Value != nil && was != is {
		return fmt.Errorf("the model %s was %s and is now %s, so its files are damaged or were changed; get it again, or if the change was meant, run 'loam model embed'",
			model.Name(), was, is)
	}
	return err
}

// AcceptModel has the embedder's name stand for the model that it is now.
func (s *Service) AcceptModel(ctx context.Context, tenant string) error {
	return s.pinName(ctx, tenant, true)
}

// pinName stores which model the embedder's name stands for, if that is not known yet or anew is set.
func (s *Service) pinName(ctx context.Context, tenant string, anew bool) error {
	model, ok := s.embedder.(named)
	if !ok {
		return nil
	}
	record, was, err := s.readName(ctx, tenant, model)
	is := s.embedder.Model().ID
	if err != nil || was == is || record.Value != nil && !anew {
		return err
	}
	record.Value, _ = json.Marshal(is) // a string cannot fail
	if err := s.store.Commit(ctx, tenant, &store.Batch{States: []store.State{record}}); !errors.Is(err, store.ErrStale) {
		return err
	}
	return nil // another process has just done it
}

func (s *Service) readName(ctx context.Context, tenant string, model named) (_ store.State, id string, _ error) {
	record, err := s.readState(ctx, tenant, state.ModelName, fmt.Sprintf("%.16x", sha256.Sum256([]byte(model.Name()))))
	if record.Value != nil {
		err = json.Unmarshal(record.Value, &id)
	}
	return record, id, err
}
