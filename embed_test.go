package loam_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

func onDemand(e *toy) loam.Options { return loam.Options{Embedder: e, EmbedOnDemand: true} }

func (w world) notes(n int) {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf(`{"text":"note %d"}`, i)
	}
	w.load(lines...)
}

// onSharedDrivers is onEachDriver for the stores that two engines can open.
func onSharedDrivers(t *testing.T, test func(world)) {
	onEachDriver(t, func(w world) {
		if w.url != "inmem:" {
			test(w)
		}
	})
}

func TestAWriteOutlivesTheEmbedderAndItsBacklogARestart(t *testing.T) {
	onSharedDrivers(t, func(w world) {
		e := &toy{err: errors.New("the service answered 500")}
		first := w.another(onDemand(e))
		first.note("Releases need approval")
		answer := first.ask(loam.Query{Text: "releases"})
		done, err := first.Embed(w.Context(), ana, loam.EmbedOptions{})
		w.equal([]any{len(answer.Results), answer.WordsOnly, first.backlog(), done, errors.Is(err, e.err)},
			[]any{1, "the service answered 500", 1, loam.Embedded{Left: 1}, true})
		w.ok(first.Close())

		e.err = nil
		second := w.another(onDemand(e))
		w.equal(second.ask(loam.Query{Text: "shipping"}), loam.Recalled{Backlog: 1})
		w.equal([]any{second.embed(), second.backlog(), second.recall("shipping")}, []any{loam.Embedded{Embedded: 1}, 0, []string{"Releases need approval"}})
	})
}

func TestAnotherModelOrSizeEmbedsEverythingAgain(t *testing.T) {
	onSharedDrivers(t, func(w world) {
		dir := w.TempDir()
		w.notes(300) // enough for an index on disk
		w.note("Releases need approval")
		for _, e := range []*toy{{}, {id: "other"}, {dims: 290}} {
			opts := onDemand(e)
			opts.CacheDir = dir
			w := w.another(opts)
			w.equal([]any{w.recall("shipping"), len(w.recall("releases")), w.backlog()}, []any{[]string{}, 1, 301})
			w.equal([]any{w.embed().Embedded, w.recall("shipping")}, []any{301, []string{"Releases need approval"}})
			w.ok(w.Close())
		}
		w.equal(w.another(onDemand(&toy{id: "other"})).recall("shipping"), []string{"Releases need approval"})
	})
}

func TestAChangeOfSizeInMidDrainStartsAgain(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		w.notes(600)
		e.during = func() { e.set(func() { e.dims = 64 }) }
		w.embed()
		w.equal([]int{w.backlog(), e.count("note 599")}, []int{0, 2})
	})
}

func TestProcessesShareTheBacklogWithoutRepeatingAny(t *testing.T) {
	onSharedDrivers(t, func(w world) {
		w.notes(2000)
		e := new(toy)
		var wg sync.WaitGroup
		for range 3 {
			other := w.another(onDemand(e))
			wg.Go(func() {
				if _, err := other.Embed(w.Context(), ana, loam.EmbedOptions{}); err != nil || other.backlog() != 0 {
					w.Errorf("%d are left, with error %v", other.backlog(), err)
				}
			})
		}
		wg.Wait()
		w.equal(e.count("note"), 2000)
	})
}

func TestOwnWritesAreEmbeddedWithoutTheRestOfTheBacklog(t *testing.T) {
	onSharedDrivers(t, func(w world) {
		w.notes(10)
		mine := w.another(onDemand(new(toy)))
		mine.note("Releases need approval")
		w.equal([]any{must(mine.Embed(w.Context(), ana, loam.EmbedOptions{OwnWrites: true})), mine.backlog()}, []any{loam.Embedded{Embedded: 1}, 10})
	})
}

func TestARefusedTextHoldsUpNoOther(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		w.note("Invoices", "poison", "Releases")
		w.equal([]any{w.recall("shipping"), w.recall("billing"), w.backlog()}, []any{[]string{"Releases"}, []string{"Invoices"}, 0})

		w.note("late")
		e.err = memory.Errorf(memory.ErrInvalid, "it refuses everything")
		w.refused(errOf(w.Embed(w.Context(), ana, loam.EmbedOptions{OwnWrites: true})), memory.ErrInvalid, "everything")
		w.equal([]any{w.backlog(), w.problems()}, []any{1, []string{"model"}})
		e.err = nil
	})
}

func TestATextThatAlwaysFailsStaysInTheBacklogAlone(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		id := w.note("Invoices", "jinx")
		w.notes(300)
		done, err := w.Embed(w.Context(), ana, loam.EmbedOptions{})
		w.refused(err, memory.ErrUnavailable, id)
		w.equal([]any{done, w.backlog()}, []any{loam.Embedded{Embedded: 301, Left: 1}, 1})
	})
}

func TestWhatIsErasedWhileBeingEmbeddedLeavesNoVector(t *testing.T) {
	withToy(t, func(w world, e *toy) {
		id := w.note("note on releases")
		e.during = func() {
			w.erase(ids(id))
			w.note("Invoices") // takes the erased memory's number
		}
		w.equal([]any{w.recall("shipping"), w.recall("billing")}, []any{[]string{}, []string{"Invoices"}})
	})
}

func TestExportHoldsNothingOfTheEmbedder(t *testing.T) {
	withToy(t, func(w world, _ *toy) {
		w.note("Releases")
		before := w.export(loam.Selection{})
		w.embed()
		w.equal(w.export(loam.Selection{}), before)
	})
}

// A shared store outlives the engines on it.
type shared struct{ store.Store }

func (shared) Close() error { return nil }

func inBubble(t *testing.T, s store.Store, opts loam.Options) world {
	w := world{T: t, Engine: loam.New(shared{s}, opts), who: ana}
	t.Cleanup(func() { w.ok(w.Close()) })
	return w
}

func TestALongRunningEngineDrainsTheBacklogByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, e := inmem.New(), new(toy)
		hook := inBubble(t, s, loam.Options{})
		hook.note("from before")
		w := inBubble(t, s, loam.Options{Embedder: e})
		after := func(d time.Duration) int {
			time.Sleep(d)
			synctest.Wait()
			return w.backlog()
		}
		w.note("its own")
		w.equal(after(0), 0)
		hook.note("another's")
		w.equal([]int{after(0), after(15 * time.Second)}, []int{1, 0})

		e.set(func() { e.err = errors.New("down") })
		w.note("Releases")
		w.equal([]any{after(time.Hour), w.ask(loam.Query{Text: "shipping"}).WordsOnly}, []any{1, "down"})
		e.set(func() { e.err = nil })
		w.equal([]any{after(time.Minute), w.recall("shipping")}, []any{0, []string{"Releases"}})
	})
}

func TestAHangingEmbedderDelaysOneRecallAndNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := inBubble(t, inmem.New(), loam.Options{Embedder: &toy{hangs: true}}), time.Now()
		w.note("Releases")
		w.equal(time.Since(began), time.Duration(0))
		for range 2 {
			answer := w.ask(loam.Query{Text: "releases"})
			w.equal([]any{len(answer.Results), answer.WordsOnly, time.Since(began)}, []any{1, "the embedder did not answer within 5s", 5 * time.Second})
		}
	})
}

// A mortal store is a process's connection, which can die.
type mortal struct {
	store.Store
	life context.Context
}

func (m mortal) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	if err := m.life.Err(); err != nil {
		return err
	}
	return m.Store.Commit(ctx, tenant, b)
}

func TestAClaimLastsAsLongAsItsProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, slow, quick := inmem.New(), new(toy), new(toy)
		life, die := context.WithCancel(t.Context())
		slow.during = func() { <-life.Done() }
		inBubble(t, mortal{s, life}, loam.Options{Embedder: slow}).notes(5)
		synctest.Wait()
		w := inBubble(t, s, loam.Options{Embedder: quick})
		w.backlog()
		time.Sleep(10 * time.Minute)
		w.equal(quick.count("note"), 0)
		die()
		time.Sleep(time.Minute)
		w.equal([]int{quick.count("note"), w.backlog()}, []int{5, 0})
	})
}

func TestAFailedEmbedderIsAskedAgainThoughTheClockWentBack(t *testing.T) {
	e := &toy{err: memory.Errorf(memory.ErrUnavailable, "down")}
	w := onSQLite(t, loam.Options{Embedder: e, EmbedOnDemand: true})
	w.equal(w.ask(loam.Query{Text: "releases"}).WordsOnly, "down")
	e.err = nil
	w.pass(-day)
	w.equal(w.ask(loam.Query{Text: "releases"}).WordsOnly, "")
}
