package main

import (
	"fmt"
	"net/url"
	"time"
)

// recoveryLimit is how long either node may take to finish a call after a cut.
const recoveryLimit = 40 * time.Second

// slowCuts are those after which someone has to wait for a timeout.
var slowCuts = []cut{
	{point: beforeCommit, silent: true}, {point: beforeAnswer, silent: true},
	{point: beforeCommit, orphaned: true}, {point: midway, skip: 3, orphaned: true},
}

// cutNetwork breaks a node's connection to PostgreSQL during its writes. After each cut, a second node
// writes to the same shard. Every call of both must succeed, and take effect once.
func cutNetwork(s *site) string {
	server := launchPostgres()
	defer server.Stop()
	s.store = server.URL
	address := must(url.Parse(server.URL))
	p := startProxy(address.Host)
	defer p.stop()
	address.Host = p.listener.Addr().String()
	behindProxy := *s
	behindProxy.store = address.String()

	node, other := behindProxy.startWriter(), s.startWriter()
	defer node.end()
	defer other.end()
	s.ledgers[1].kinds = []string{"remember", "keyed"}
	check(s.ledgers[0].write(10, node.send))
	check(s.ledgers[1].write(1, other.send))

	cuts := s.planCuts()
	var slowest time.Duration
	for i, c := range cuts {
		p.armed.Store(&c)
		took, err := s.writeThroughCut(p, node, other)
		require(err == nil, "after the cut %+v: %w", c, err)
		slowest = max(slowest, took)
		if i%10 == 0 {
			s.audit()
		}
	}
	s.audit()
	return fmt.Sprintf("%d cuts; no call failed; %s, none applied twice; both nodes were writing again within %.0f s",
		len(cuts), s.tally(), slowest.Seconds())
}

// planCuts returns resets at seeded points, and a few of the slow cuts among them.
func (s *site) planCuts() (cuts []cut) {
	for i := range max(6, s.kills/10) {
		cuts = append(cuts, cut{point: cutPoint(i % 3), skip: s.random.IntN(6)})
	}
	for i := range max(1, s.kills/100) {
		cuts = append(cuts, slowCuts[i%len(slowCuts)])
	}
	s.random.Shuffle(len(cuts), func(i, j int) { cuts[i], cuts[j] = cuts[j], cuts[i] })
	return cuts
}

// writeThroughCut has the node write until the armed cut is made, and the other node write just after it.
// It returns how long after the cut both had finished.
func (s *site) writeThroughCut(p *proxy, node, other *writer) (took time.Duration, err error) {
	nodeDone := make(chan error, 1)
	go func() {
		var err error
		for err == nil && p.armed.Load() != nil {
			err = s.ledgers[0].write(1, node.send)
		}
		nodeDone <- err
	}()
	select {
	case <-p.made:
	case err := <-nodeDone:
		if err != nil {
			return 0, err
		}
		<-p.made
		nodeDone <- nil
	}
	cutAt := time.Now()
	defer time.AfterFunc(recoveryLimit, node.kill).Stop()
	defer time.AfterFunc(recoveryLimit, other.kill).Stop()
	if err := s.ledgers[1].write(1, other.send); err != nil {
		return 0, fmt.Errorf("the other node, after %.0f s: %w", time.Since(cutAt).Seconds(), err)
	}
	if err := <-nodeDone; err != nil {
		return 0, fmt.Errorf("the node, after %.0f s: %w", time.Since(cutAt).Seconds(), err)
	}
	return time.Since(cutAt), nil
}
