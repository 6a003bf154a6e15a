package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/loam-memory/loam/chat"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
	"github.com/loam-memory/loam/policy"
)

const (
	// attemptLife is how long other processes leave a conversation to the one that is
	// calling the summariser for it.
	attemptLife = 2 * time.Minute
	// closeGrace is how long Close waits for the start or end of an attempt to be stored.
	closeGrace = 10 * time.Second
	// A summariser that has fallen behind without failing gets several turns at once, up to this size.
	catchUpTokens = 3000
)

// An attempt is one call to the summariser.
type attempt struct {
	name     string
	before   progress
	previous string
	episodes turn // of all the turns
	turns    []chat.Turn
	after    cursor
}

// fold folds the next of the backlog into the summary, if that is due.
func (m *Memory) fold(caller memory.Caller) (job.Next, error) {
	if err := m.life.Err(); err != nil {
		return job.Next{}, err
	}
	var a *attempt
	l, err := m.recordAttempt(caller, func(l *log) (err error) {
		a, err = l.beginAttempt()
		return err
	})
	if err == nil && a != nil {
		summary, failure := m.summarise(a)
		l, err = m.recordAttempt(caller, func(l *log) error { return l.endAttempt(a, summary, failure) })
	}
	if err != nil {
		return job.Next{}, err
	}
	return job.Next{More: l.backlog() > 0, After: l.rest()}, nil
}

// recordAttempt runs the transaction that begins or ends an attempt. If either were cut short, the state
// could stay marked and hold up every process, so only Close stops it, and then after a grace.
func (m *Memory) recordAttempt(caller memory.Caller, work func(*log) error) (*log, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(m.life))
	defer cancel()
	stop := context.AfterFunc(m.life, func() {
		select {
		case <-time.After(closeGrace):
			cancel()
		case <-ctx.Done():
		}
	})
	defer stop()
	return m.transact(ctx, caller, "summarise", memory.Writer, work)
}

// rest returns how long the summariser must be left alone. The lease is part of the conversation's
// state record, so that a summary and the end of its attempt are committed together.
func (l *log) rest() time.Duration {
	return job.Lease{Until: l.Due}.Remaining(l.kernel.Now(), 2*max(attemptLife, l.opts.RecoveryInterval))
}

// beginAttempt chooses the turns to summarise next, and marks the state so that other processes
// wait. It returns nil if there is nothing to do yet.
func (l *log) beginAttempt() (*attempt, error) {
	if l.backlog() == 0 || l.rest() > 0 {
		return nil, nil
	}
	if l.progress.Health == Degraded {
		l.become(Recovering, "the recovery timer fired")
	}
	edge := l.End.Turn - l.Recent // the first turn of the window
	a := &attempt{name: memory.NewID(), before: l.progress, previous: l.summary, after: cursor{Episode: l.Folded.Episode, Turn: edge}}
	tokens := 0
	for t, err := range l.turns(l.Folded.Episode, forward) {
		if err != nil {
			return nil, err
		}
		decoded := t.decode()
		tokens += l.cost(decoded.Messages...)
		full := len(a.turns) > 0 && (l.progress.Health != Healthy || tokens > catchUpTokens)
		if t.number() >= edge || full {
			break
		}
		a.episodes = append(a.episodes, t...)
		a.turns = append(a.turns, decoded)
		a.after = t.end()
	}
	if len(a.turns) == 0 { // they have been erased
		l.Folded = a.after
		l.succeeded()
		return nil, l.save()
	}
	l.Attempt, l.Due = a.name, l.kernel.Now().Add(attemptLife)
	return a, l.save()
}

func (m *Memory) summarise(a *attempt) (string, error) {
	ctx, cancel := context.WithTimeout(m.life, attemptLife*3/4)
	defer cancel()
	summary, err := m.opts.Summariser.Summarise(ctx, SummaryRequest{Previous: a.previous, Turns: a.turns, MaxTokens: a.before.SummaryTokens})
	summary = strings.TrimSpace(summary)
	if err == nil && summary == "" {
		err = errors.New("the summary is blank")
	}
	if err != nil && m.life.Err() == nil {
		m.kernel.Logger.Warn("the summariser failed, and will be tried again", "error", err)
	}
	return summary, err
}

func (m *Memory) summaryBudget() int { return max(32, m.window.Budget/4) }

// endAttempt stores a summary only if all that it was made from is still there, so a late
// one cannot bring back what was cleared, erased or taken back.
func (l *log) endAttempt(a *attempt, summary string, failure error) error {
	if l.Attempt != a.name {
		return nil
	}
	l.Attempt, l.Due = "", time.Time{}
	sources, err := l.tx.Get(a.episodes.ids()...)
	outdated := l.Summary != a.before.Summary || l.Folded != a.before.Folded || l.End.Turn < a.after.Turn ||
		slices.ContainsFunc(a.episodes, func(e episode) bool { return !l.counts(sources[e.ID]) })
	switch {
	case err != nil || outdated:
	case failure != nil && l.life.Err() != nil: // Close stopped it, which is no fault of the summariser's
	case failure != nil:
		err = l.failed()
	default:
		if refused := l.addSummary(summary, a.episodes.ids(), a.after); refused != nil {
			l.kernel.Logger.Warn("a summary cannot be stored", "error", refused)
			err = l.failed()
		} else {
			l.succeeded()
		}
	}
	return cmp.Or(err, l.save())
}

// addSummary stores a summary of all before end. It is linked to the summary that it replaces
// and the episodes that are new in it, so erasing any episode that it covers takes it too.
func (l *log) addSummary(text string, sources []string, end cursor) error {
	m := l.frame(policy.CompactionSummary, chat.System, text)
	m.ID, m.Ref = memory.NewID(), fmt.Sprintf("turns 1-%d", end.Turn)
	for _, id := range sources {
		m.Links = append(m.Links, memory.Link{Type: memory.DerivedFrom, To: id})
	}
	if _, err := l.tx.Add(m, l.Summary); err != nil {
		return err
	}
	l.Summary, l.Folded = m.ID, end
	return nil
}
