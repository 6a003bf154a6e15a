package server

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// places limits how many requests of one sort run at once. A tenant's share is less than the
// whole, so no tenant can take them all. Those who wait are served in the order of their coming.
type places struct {
	node      *semaphore.Weighted
	perTenant int64
	tenants   sync.Map // of *semaphore.Weighted, by tenant
}

func newPlaces(perNode, perTenant int64) *places {
	return &places{node: semaphore.NewWeighted(perNode), perTenant: perTenant}
}

func (p *places) shareOf(tenant string) *semaphore.Weighted {
	share, known := p.tenants.Load(tenant)
	if !known {
		share, _ = p.tenants.LoadOrStore(tenant, semaphore.NewWeighted(p.perTenant))
	}
	return share.(*semaphore.Weighted)
}

// take waits up to longestWait for a place, and reports whether it got one.
func (p *places) take(ctx context.Context, tenant string) bool {
	if p.tryTake(tenant) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	share := p.shareOf(tenant)
	if share.Acquire(ctx, 1) != nil {
		return false
	}
	if p.node.Acquire(ctx, 1) != nil {
		share.Release(1)
		return false
	}
	return true
}

// tryTake is take without the wait.
func (p *places) tryTake(tenant string) bool {
	share := p.shareOf(tenant)
	if !share.TryAcquire(1) {
		return false
	}
	if !p.node.TryAcquire(1) {
		share.Release(1)
		return false
	}
	return true
}

func (p *places) release(tenant string) {
	p.node.Release(1)
	p.shareOf(tenant).Release(1)
}
