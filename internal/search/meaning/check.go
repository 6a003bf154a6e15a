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

// named is an embedder that was chosen by name, such as the name of a folder. The name stays the
// same when the weights change, so recording the model behind it is the only way to notice damaged
// weights.
type named interface{ Name() string }

// Check returns an error if the embedder fails, cannot tell texts apart, or is no longer the model
// that the tenant recorded under its name.
func (s *Service) Check(ctx context.Context, tenant string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	queries, passages, err := sample{unrelatedQueries[:4], unrelatedPassages[:4]}.embed(ctx, s.embedder)
	if err != nil {
		return fmt.Errorf("the embedder fails, so recall is by words alone: %w", err)
	}
	if chance, _ := cosinesBetween(queries, passages); chance > 0.99 {
		return errors.New("all texts look alike to the model, so its weights are damaged; get it again")
	}
	model, ok := s.embedder.(named)
	if !ok {
		return nil
	}
	record, recorded, err := s.readName(ctx, tenant, model)
	if current := s.embedder.Model().ID; record.Value != nil && recorded != current {
		return fmt.Errorf("the model %s was %s and is now %s, so its files are damaged or were changed; "+
			"get it again, or if the change was meant, run 'loam model embed'",
			model.Name(), recorded, current)
	}
	return err
}

// AcceptModel records the embedder's current model as the one that its name stands for.
func (s *Service) AcceptModel(ctx context.Context, tenant string) error {
	return s.pinName(ctx, tenant, true)
}

// pinName records which model the embedder's name stands for. It replaces an earlier record only if
// overwrite is set.
func (s *Service) pinName(ctx context.Context, tenant string, overwrite bool) error {
	model, ok := s.embedder.(named)
	if !ok {
		return nil
	}
	record, recorded, err := s.readName(ctx, tenant, model)
	current := s.embedder.Model().ID
	if err != nil || recorded == current || record.Value != nil && !overwrite {
		return err
	}
	record.Value, _ = json.Marshal(current) // a string cannot fail
	if err := s.store.Commit(ctx, tenant, &store.Batch{States: []store.State{record}}); !errors.Is(err, store.ErrStale) {
		return err
	}
	return nil // another process has just done it
}

// NameKey returns the key of the [state.ModelName] record for a model's name.
func NameKey(name string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(name))) }

func (s *Service) readName(ctx context.Context, tenant string, model named) (_ store.State, id string, _ error) {
	record, err := s.readState(ctx, tenant, state.ModelName, NameKey(model.Name()))
	if record.Value != nil {
		err = json.Unmarshal(record.Value, &id)
	}
	return record, id, err
}
