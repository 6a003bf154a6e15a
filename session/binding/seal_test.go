package binding_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/session"
	"github.com/loam-memory/loam/session/binding"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

// A slow store takes a second over each commit.
type slow struct{ store.Store }

func (s slow) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	time.Sleep(time.Second)
	return s.Store.Commit(ctx, tenant, b)
}

const plainSpec = `
memory: {scope: app}
effects:
  - {name: a, on: go, remember: {text: first}}
  - {name: b, on: go, remember: {text: second}}
  - {name: c, on: go, remember: {text: third}}
tasks: [{name: t, memory: {}}]
`

func slowly(t *testing.T, test func(world)) {
	synctest.Test(t, func(t *testing.T) { test(local(t, loam.New(slow{inmem.New()}, loam.Options{}))) })
}

func TestAFullQueuePushesBack(t *testing.T) {
	slowly(t, func(w world) {
		r, began := w.start(plainSpec, binding.Options{Queue: 2}), time.Now()
		var waited []time.Duration
		for i := range 4 {
			ctx, cancel := context.WithCancel(w.Context())
			w.ok(r.binding.Remember(ctx, session.Note{Text: fmt.Sprint(i)}))
			cancel() // too late: it has been accepted
			waited = append(waited, time.Since(began)/time.Second)
		}
		hurried, cancel := context.WithTimeout(w.Context(), time.Millisecond)
		defer cancel()
		w.refused(r.binding.Remember(hurried, session.Note{Text: "refused"}), context.DeadlineExceeded, "")
		w.refused(r.Close(hurried), context.DeadlineExceeded, "")
		w.ok(r.Close(w.Context()), r.Close(w.Context()))
		w.equal([]any{waited, w.facts()}, []any{[]time.Duration{0, 0, 1, 2}, []string{"3", "2", "1", "0"}})
	})
}

func TestSealingWaitsForAllOfAnEffectThatHasStarted(t *testing.T) {
	slowly(t, func(w world) {
		r, fired := w.start(plainSpec, binding.Options{Queue: 1}), make(chan error, 1)
		go func() { fired <- r.Fire(w.Context(), "go", "1") }()
		synctest.Wait()
		w.ok(r.Close(w.Context()), <-fired)
		w.equal(w.facts(), []string{"third", "second", "first"})
		w.refused(r.binding.Remember(w.Context(), session.Note{Text: "late"}), session.ErrSealed, "")
		w.refused(errOf(r.Call(w.Context(), "remember", with(args{"text": "late"}))), session.ErrSealed, "")
		must(r.Call(w.Context(), "recall", with(args{"query": "first"})))
	})
}

func TestEveryNoteIsStoredOrElseRefused(t *testing.T) {
	for seed := range uint64(20) {
		slowly(t, func(w world) {
			r, random := w.start(plainSpec, binding.Options{Queue: 3}), rand.New(rand.NewPCG(seed, 1))
			task := must(r.StartTask(w.Context(), "t"))
			seconds := func(most int) time.Duration { return time.Duration(random.IntN(most)) * time.Second }
			var wg sync.WaitGroup
			results := make([]error, 60)
			for i := range results {
				delay, patience, text := seconds(12), seconds(20), fmt.Sprint("note ", i)
				wg.Go(func() {
					time.Sleep(delay)
					ctx, cancel := context.WithTimeout(w.Context(), patience)
					defer cancel()
					c := with(args{"text": text})
					if c.RequestID, c.Approved = text, true; i%3 == 0 {
						_, results[i] = task.Call(ctx, "remember", c)
					} else {
						results[i] = r.binding.Remember(ctx, session.Note{Text: text})
					}
				})
			}
			time.Sleep(2*time.Second + seconds(8))
			w.ok(r.Close(w.Context()))
			stored := w.facts()
			wg.Wait()
			var accepted []string
			for i, err := range results {
				if err == nil {
					accepted = append(accepted, fmt.Sprint("note ", i))
				} else if !errors.Is(err, session.ErrSealed) && !errors.Is(err, context.DeadlineExceeded) {
					w.Error(err)
				}
			}
			w.equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(accepted)))
			w.equal([]bool{len(stored) > 0, len(stored) < len(results), len(w.facts()) == len(stored)}, []bool{true, true, true})
		})
	}
}
