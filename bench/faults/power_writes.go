package main

import (
	"path/filepath"
	"time"
)

// writesUntilCut has two processes make every kind of call on a new store. They are replaced now and then, so
// that cuts also come while the store is closed and opened.
func writesUntilCut(r *recording) {
	r.mount()
	for range 3 {
		r.takeTurns(12)
	}
	r.pause(r.ledgersHold())
}

// erasuresUntilCut erases memories whose words are in an index cache, with and without the index in memory.
func erasuresUntilCut(r *recording) {
	r.ledgers = append(r.ledgers, newLedger(2, r.random.Uint64()), newLedger(3, r.random.Uint64()))
	for _, l := range r.ledgers {
		l.kinds = []string{"import"}
	}
	r.populate(4) // enough for an index to be worth saving
	r.mustRun("recall", "deploy")
	require(namesIn(filepath.Join(r.home, "cache"))["w0n000001x"], "no index cache has the words to be erased")

	for _, l := range r.ledgers {
		l.kinds = []string{"erase", "erase", "import", "recall"}
	}
	r.mount()
	for range 2 {
		r.takeTurns(6)
		r.run(r.ledgersHold(), "recall", "deploy")
	}
	r.pause(r.ledgersHold())
}

// ledgersHold returns the check for a step that begins now.
func (r *recording) ledgersHold() func() bool {
	then := r.snapshot()
	return func() bool { return then.snapshot().auditAfterCut() }
}

// takeTurns has two writers make n calls between them, and then close the store.
func (r *recording) takeTurns(n int) {
	first := r.startWriter()
	defer func() { r.step("close", r.ledgersHold(), first.finish) }()
	r.write(r.ledgers[0], first, r.ledgersHold)
	second := r.startWriter()
	defer second.finish()
	writers := []*writer{first, second}
	for i := 1; i < n; i++ {
		r.write(r.ledgers[i%2], writers[i%2], r.ledgersHold)
	}
}

// write is a step that sends a ledger's next op. It calls newCheck while that is pending.
func (r *recording) write(l *ledger, w *writer, newCheck func() func() bool) {
	check(l.write(1, func(o op) (ids []string, err error) {
		r.step(o.Kind, newCheck(), func() { ids, err = w.send(o) })
		return ids, err
	}))
}

// finish has a writer close the store and exit.
func (w *writer) finish() {
	defer time.AfterFunc(hangTimeout, w.kill).Stop()
	check(w.in.Close())
	_ = w.cmd.Wait() // if a call failed, its reply has said so
	require(w.stderr.Len() == 0, "a writer crashed:\n%.3000s", w.stderr.String())
}
