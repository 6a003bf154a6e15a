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
	// attemptLease is how long other processes wait while one is calling the summariser for a conversation.
	attemptLease = 2 * time.Minute
	// closeGrace is how long Close waits for the start or end of an attempt to be stored.
	closeGrace = 10 * time.Second
	// catchUpTokens is the most that a summariser is given at once, when it is healthy but several
	// turns behind.
	catchUpTokens = 3000
)

// An attempt is one call to the summariser.
type attempt struct {
	name     string   // a random id, which the state record holds while the attempt runs
	before   progress // the state when the attempt began
	previous string   // the summary to extend
	episodes turn     // the episodes of all the turns
	turns    []chat.Turn
	after    cursor // the position just after the last of the turns
}

// fold summarises the next turns of the backlog, if the summariser is due to be called.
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
	return job.Next{More: l.backlog() > 0, After: l.timeUntilDue()}, nil
}

// recordAttempt runs the transaction that begins or ends an attempt. Cancelling it could leave the
// lease held, which would block every process. So only Close cancels it, and only after closeGrace.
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

// timeUntilDue returns how long to wait before calling the summariser. The lease is part of the
// conversation's state record, so that a summary and the end of its attempt are committed together.
func (l *log) timeUntilDue() time.Duration {
	return job.Lease{Until: l.Due}.Remaining(l.kernel.Now(), 2*max(attemptLease, l.opts.RecoveryInterval))
}

// beginAttempt chooses the turns to summarise next, and marks the state so that other processes
// wait. It returns nil if there is nothing to do yet.
func (l *log) beginAttempt() (*attempt, error) {
	if l.backlog() == 0 || l.timeUntilDue() > 0 {
		return nil, nil
	}
	if l.progress.Health == Degraded {
		l.setHealth(Recovering, "the recovery timer fired")
	}
	windowStart := l.End.Turn - l.Recent
	a := &attempt{
		name:     memory.NewID(),
		before:   l.progress,
		previous: l.summary,
		after:    cursor{Episode: l.Folded.Episode, Turn: windowStart},
	}
	tokens := 0
	for t, err := range l.turns(l.Folded.Episode, forward) {
		if err != nil {
			return nil, err
		}
		decoded := t.decode()
		tokens += l.cost(decoded.Messages...)
		full := len(a.turns) > 0 && (l.progress.Health != Healthy || tokens > catchUpTokens)
		if t.number() >= windowStart || full {
			break
		}
		a.episodes = append(a.episodes, t...)
		a.turns = append(a.turns, decoded)
		a.after = t.end()
	}
	if len(a.turns) == 0 { // the turns in the backlog have been erased
		l.Folded = a.after
		l.recordSuccess()
		return nil, l.save()
	}
	l.Attempt = a.name
	l.Due = l.kernel.Now().Add(attemptLease)
	return a, l.save()
}

func (m *Memory) summarise(a *attempt) (string, error) {
	ctx, cancel := context.WithTimeout(m.life, attemptLease*3/4)
	defer cancel()
	request := SummaryRequest{Previous: a.previous, Turns: a.turns, MaxTokens: a.before.SummaryTokens}
	summary, err := m.opts.Summariser.Summarise(ctx, request)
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

// endAttempt releases the lease and records the attempt's outcome. It stores the summary only if
// all its sources still exist, so a late summary cannot bring back what was cleared, erased or
// taken back.
func (l *log) endAttempt(a *attempt, summary string, failure error) error {
	if l.Attempt != a.name {
		return nil
	}
	l.Attempt, l.Due = "", time.Time{}
	sources, err := l.tx.Get(a.episodes.ids()...)
	outdated := l.Summary != a.before.Summary || l.Folded != a.before.Folded || l.End.Turn < a.after.Turn ||
		slices.ContainsFunc(a.episodes, func(e episode) bool { return !l.isLive(sources[e.ID]) })
	switch {
	case err != nil || outdated:
	case failure != nil && l.life.Err() != nil: // Close cancelled the call, so it does not count as a failure
	case failure != nil:
		err = l.recordFailure()
	default:
		if refused := l.addSummary(summary, a.episodes.ids(), a.after); refused != nil {
			l.kernel.Logger.Warn("a summary cannot be stored", "error", refused)
			err = l.recordFailure()
		} else {
			l.recordSuccess()
		}
	}
	return cmp.Or(err, l.save())
}

// addSummary stores a summary of everything before end. The summary is linked to the one that it
// replaces and to the episodes that it newly covers, so erasing any episode that it covers erases
// it too.
func (l *log) addSummary(text string, sources []string, end cursor) error {
	m := l.frame(policy.CompactionSummary, chat.System, text)
	m.ID = memory.NewID()
	m.Ref = fmt.Sprintf("turns 1-%d", end.Turn)
	for _, id := range sources {
		m.Links = append(m.Links, memory.Link{Type: memory.DerivedFrom, To: id})
	}
	if _, err := l.tx.Add(m, l.Summary); err != nil {
		return err
	}
	l.Summary, l.Folded = m.ID, end
	return nil
}
