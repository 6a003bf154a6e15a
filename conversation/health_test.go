package conversation_test

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/conversation"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/store"
	"github.com/loam-memory/loam/store/inmem"
)

func (w world) setDown(down bool) { w.set(func() { w.down = down }) }

// degrade has the summariser fail three times, given a backlog.
func (w world) degrade() {
	w.after(time.Second)
	w.equal(w.after(2*time.Second).Health, conversation.Degraded)
}

func TestEveryTransitionOfHealth(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.setDown(true)
		w.talk(1, 5)
		w.setDown(false)
		w.equal([]any{w.after(999 * time.Millisecond).Health, w.after(time.Millisecond).Health}, []any{conversation.Retry, conversation.Healthy})
		w.equal(w.transitions(), []string{"healthy > retry: the summariser failed", "retry > healthy: the summariser succeeded"})

		w.setDown(true)
		w.talk(6, 7)
		w.degrade()
		w.after(9 * time.Second)
		w.equal(w.transitions(), []string{"healthy > retry: the summariser failed", "retry > degraded: the summariser failed three times in a row"})
		w.equal([]any{w.summary(), w.context("").Health}, []any{"q1 a1", conversation.Degraded})
		w.after(time.Second)
		w.equal(w.transitions(), []string{"degraded > recovering: the recovery timer fired", "recovering > degraded: the summariser failed again"})
		w.setDown(false)
		w.after(10 * time.Second)
		w.equal(w.transitions(), []string{"degraded > recovering: the recovery timer fired", "recovering > healthy: the backlog is drained"})
		w.equal(w.summary(), "q1 a1 q2 a2 q3 a3")
	})
}

func TestFourteenTurnsAnOutageAndARestart(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.talk(1, 6)
		w.setDown(true)
		w.talk(7, 10)
		w.degrade()
		w.stop()
		w = w.another()
		w.equal(w.after(0), conversation.Status{Health: conversation.Degraded, Turns: 10, Backlog: 4})
		w.talk(11, 14)
		w.setDown(false)
		w.equal(w.after(10*time.Second), conversation.Status{Health: conversation.Healthy, Turns: 14})
		w.equal(w.folded, strings.Fields("q1 q2 q3 q4 q5 q6 q7 q8 q9 q10"))
		w.equal(w.summary()+" | "+w.window(), "q1 a1 q2 a2 q3 a3 q4 a4 q5 a5 q6 a6 q7 a7 q8 a8 q9 a9 q10 a10 | q11 a11 q12 a12 q13 a13 q14 a14")
	})
}

func TestOverflowLeavesTheOldestOutOfTheSummaryButNotOfRecall(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.setDown(true)
		w.talk(1, 5)
		w.degrade()
		w.talk(6, 22)
		w.equal([]any{w.after(0), len(w.published(memory.EventRecoveryDropped))}, []any{conversation.Status{Health: conversation.Degraded, Turns: 22, Backlog: 16, Dropped: 2}, 2})
		w.setDown(false)
		w.after(10 * time.Second)
		w.equal([]any{w.folded[0], len(w.folded), strings.Contains(w.context("q1").Messages[1].Content, "user: q1\n")}, []any{"q3", 16, true})
	})
}

func TestALostSummaryIsMadeAgainWhole(t *testing.T) {
	w := newWorld(t, "inmem:")
	first := w.add(user("secret")).IDs[0]
	w.talk(2, 30)
	w.setDown(true)
	w.erase(loam.Erasure{IDs: []string{first}})
	w.after(0)
	w.degrade()
	w.setDown(false)
	w.equal([]any{w.after(10 * time.Second).Dropped, w.summary()[:5]}, []any{0, "q2 a2"})
}

func TestTakingBackTheBacklogEndsAnOutage(t *testing.T) {
	w := newWorld(t, "inmem:")
	w.setDown(true)
	w.talk(1, 4)
	w.add(user("q5"))
	w.after(0)
	w.degrade()
	must(w.TakeBack(w.ctx(), ana))
	w.equal(w.after(0).Health, conversation.Healthy)
}

func TestASlowSummariserHoldsUpNothingAndLosesNothing(t *testing.T) {
	onEachDriver(t, func(w world) {
		w.talk(1, 4)
		w.set(func() {
			w.during = func() {
				for range 40 {
					w.add(user("more"))
				}
			}
		})
		w.talk(5, 5)
		w.equal([]any{w.after(0), len(w.folded)}, []any{conversation.Status{Health: conversation.Healthy, Turns: 45}, 41})
	})
}

func TestALateSummaryUndoesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(w world, first string)
		want      string
	}{
		"clear":      {func(w world, _ string) { must(w.Clear(w.ctx(), ana)) }, ""},
		"erase user": {func(w world, _ string) { w.erase(loam.Erasure{Selection: loam.Selection{User: "ana"}}) }, ""},
		"erase turn": {func(w world, first string) { w.erase(loam.Erasure{IDs: []string{first}}) }, "q2 a2"},
		"restore": {func(w world, _ string) {
			w.ok(w.Restore(w.ctx(), ana, conversation.Snapshot{Turns: []chat.Turn{}}))
		}, ""},
	} {
		for _, folded := range []int{4, 5} { // the secret is being summarised, or has been
			t.Run(name, func(t *testing.T) {
				onEachDriver(t, func(w world) {
					first := w.add(user("secret")).IDs[0]
					w.talk(2, folded)
					w.set(func() { w.during = func() { test.meanwhile(w, first) } })
					w.talk(folded+1, folded+1)
					if test.want != "" {
						w.talk(folded+2, 6)
					}
					w.equal([]any{w.summary(), w.recall("secret", name != "restore")}, []any{test.want, []string{}})
				})
			})
		}
	}
}

func (w world) erase(er loam.Erasure) { must(w.engine.Erase(w.ctx(), ana, er)) }

type hanging struct{}

func (hanging) Summarise(ctx context.Context, _ conversation.SummaryRequest) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func TestTimersDriveRecoveryWithNobodyAsking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{bus: new(memory.Bus), down: true}
		r.events = r.bus.Subscribe(100)
		w := world{T: t, rig: r, who: ana, engine: loam.New(inmem.New(), loam.Options{Bus: r.bus})}
		opts := conversation.Options{Window: conversation.Window{Scope: "chat", Recent: 1}, Summariser: hanging{}}
		w.Memory = must(conversation.New(w.engine, opts))
		w.add(user("q1"))
		w.add(user("q2"))
		synctest.Wait()
		w.ok(w.Close()) // which is no failure of the summariser, and leaves the conversation free

		opts.Summariser = r
		w.Memory = must(conversation.New(w.engine, opts))
		defer w.stop()
		began := time.Now()
		w.add(user("q3"))
		time.Sleep(20 * time.Second)
		w.setDown(false)
		time.Sleep(time.Hour)
		var got []string
		for _, e := range w.published(memory.EventHealthChanged) {
			got = append(got, e.Time.Sub(began).String()+" "+e.To)
		}
		w.equal(got, []string{"0s retry", "3s degraded", "13s recovering", "13s degraded", "23s recovering", "23s healthy"})
	})
}

func TestOnlyItsUserAndAnAdminSeeAnUnhealthyConversation(t *testing.T) {
	w := newWorld(t, "inmem:")
	list := func(user string, role memory.Role) []conversation.Unhealthy {
		return must(conversation.ListUnhealthy(w.ctx(), w.engine, memory.Caller{Tenant: ana.Tenant, User: user, Role: role}))
	}
	w.setDown(true)
	w.talk(1, 4)
	w.equal(len(list("root", memory.Admin)), 0)
	w.talk(5, 5)
	want := []conversation.Unhealthy{{User: ana.User, Session: ana.Session, Status: conversation.Status{Health: "retry", Turns: 5, Backlog: 1}}}
	w.equal([]any{list(ana.User, memory.Reader), list("root", memory.Admin), len(list("bo", memory.Writer))}, []any{want, want, 0})
}

// A slow store takes a while over its nth commit. As a database does, it may have applied
// that by the time it is cancelled.
type slow struct {
	store.Store
	n     atomic.Int64
	takes time.Duration
	// applied says whether the wait comes after the commit, or before it.
	applied bool
}

func (s *slow) Commit(ctx context.Context, tenant string, b *store.Batch) error {
	if s.n.Add(-1) != 0 {
		return s.Store.Commit(ctx, tenant, b)
	}
	if s.applied {
		return cmp.Or(s.Store.Commit(ctx, tenant, b), s.wait(ctx))
	}
	return cmp.Or(s.wait(ctx), s.Store.Commit(ctx, tenant, b))
}

func (s *slow) wait(ctx context.Context) error {
	select {
	case <-time.After(s.takes):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func TestASlowStoreLeavesNoConversationMarkedAsBeingSummarised(t *testing.T) {
	// Two turns are added. The third commit marks the state, and the fourth stores the summary.
	for name, test := range map[string]struct {
		commit            int64
		applied           bool
		takes, closeAfter time.Duration
	}{
		"closed while marking": {3, true, 2 * time.Second, time.Second},
		"slow to store":        {4, false, 15 * time.Second, 16 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, s := world{T: t}, &slow{Store: inmem.New(), takes: test.takes, applied: test.applied}
				s.n.Store(test.commit)
				engine := loam.New(s, loam.Options{})
				defer engine.Close()
				opts := conversation.Options{Window: conversation.Window{Scope: "chat", Recent: 1}, Summariser: conversation.Echo{}}
				first, second := must(conversation.New(engine, opts)), must(conversation.New(engine, opts))
				defer second.Close()
				for range 2 {
					must(first.Add(t.Context(), ana, chat.Exchange("q", "a")))
				}
				time.Sleep(test.closeAfter)
				w.ok(first.Close())
				w.equal(must(second.Flush(t.Context(), ana)).Backlog, 0)
			})
		})
	}
}
