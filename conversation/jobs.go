package conversation

import (
	"context"
	"fmt"

	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/job"
	"github.com/loam-memory/loam/memory"
)

const (
	jobName = "summaries"
	// maxSummarisers bounds the calls to the summariser that are under way at once.
	maxSummarisers = 16
)

// startJob sets up the job that folds each conversation's backlog into its summary.
func (m *Memory) startJob() {
	m.runner = job.NewRunner(m.kernel.Health, m.kernel.Logger)
	m.life = m.runner.Context()
	m.unregister = func() {}
	if m.opts.Summariser == nil {
		return
	}
	m.summaries = m.runner.Add(job.Job{
		Name:    jobName,
		Workers: maxSummarisers,
		Retry:   m.opts.RecoveryInterval,
		Warning: "cannot update a summary, and will try again",
		Pass: func(_ context.Context, key job.Key) (job.Next, error) {
			return m.fold(memory.Caller{Tenant: key.Tenant, User: key.User, Session: key.Session, Agent: key.Agent, Role: memory.Writer})
		},
	})
	m.unregister = m.kernel.AddJob(&core.Job{Job: job.Job{Name: jobName}, Status: jobStatus})
}

func jobStatus(c *core.Call) (core.JobStatus, error) {
	var status core.JobStatus
	failing := 0
	err := visitConversations(c, func(_ memory.Owner, l *log) {
		status.Backlog += l.backlog()
		if l.progress.Health != Healthy {
			failing++
		}
	})
	if failing > 0 && c.IsTenantAdmin() {
		status.Problem = fmt.Sprintf("the summariser is failing for some conversations (%d)", failing)
	}
	return status, err
}

// schedule wakes the job for the caller's conversation. The channel is closed once the job can make
// no more progress for now. It is nil if there is no summariser, or the memory is closed.
func (m *Memory) schedule(caller memory.Caller) <-chan struct{} {
	if m.summaries == nil || m.life.Err() != nil {
		return nil
	}
	return m.summaries.Wake(job.Key{Tenant: caller.Tenant, User: caller.User, Session: caller.Session, Agent: caller.Agent})
}

// Flush waits until the summary is up to date. It returns sooner if the summariser has failed, or
// another process is calling it. A short-lived program calls Flush before [Memory.Close].
func (m *Memory) Flush(ctx context.Context, caller memory.Caller) (Status, error) {
	s, err := m.Health(ctx, caller)
	if err != nil || s.Backlog == 0 {
		return s, err
	}
	settled := m.schedule(caller)
	if settled == nil {
		return s, nil
	}
	select {
	case <-settled:
	case <-m.life.Done():
	case <-ctx.Done():
	}
	return m.Health(ctx, caller)
}
