package server

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/memory"
)

func (s *Server) retention() scheduledJob {
	return scheduledJob{
		name:  "retention",
		key:   "retention",
		first: func(now time.Time) time.Time { return now },
		next:  func(now time.Time) time.Time { return now.Add(24 * time.Hour) },
		run:   s.retain,
		runs:  s.metrics.retention,
	}
}

func (s *Server) retain(ctx context.Context) error {
	rules, err := s.Retention()
	if err != nil {
		return err
	}
	all, err := s.keys.List(ctx)
	tenants := []string{s.Local.Tenant}
	if s.Issuer != nil {
		tenants = append(tenants, s.Issuer.Tenants()...)
	}
	for _, k := range all {
		tenants = append(tenants, k.Tenant)
	}
	for _, tenant := range slices.Compact(slices.Sorted(slices.Values(tenants))) {
		done, failed := s.engine.Retain(ctx, memory.Caller{Tenant: tenant, Agent: "retention"}, loam.RetainOptions{Policy: rules})
		s.log.Info("applied retention", "tenant", tenant, "archived", len(done.Archived), "erased", len(done.Erased))
		err = errors.Join(err, failed)
	}
	return err
}
