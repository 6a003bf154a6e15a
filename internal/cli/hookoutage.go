package cli

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/loam-memory/loam/client"
	"github.com/loam-memory/loam/internal/core"
	"github.com/loam-memory/loam/internal/core/hookstate"
	"github.com/loam-memory/loam/internal/upgrade"
	"github.com/loam-memory/loam/memory"
)

// hookRetryFor is how long a hook keeps trying a server. It is enough for a request to reach another node.
const hookRetryFor = 300 * time.Millisecond

// guardAgainstOutage keeps a server that is down from stalling each hook. Once it has failed one, the next
// ones do not call it for a while: they tell the agent nothing, and what they capture waits on disk.
// It returns a function that takes the hook's error, and returns what is worth logging of it.
func guardAgainstOutage(s *settings) (conclude func(error) error) {
	if s.Server == "" {
		return func(err error) error { return err }
	}
	s.worksOffline = true
	outage := hookstate.OutageOf(s.cacheDir(), s.Server)
	if outage.IsOn() {
		s.client = client.Options{RetryFor: -1, HTTPClient: &http.Client{Transport: noNetwork{}}}
		return func(err error) error {
			if errors.Is(err, errPaused) { // the first failure has been logged
				return nil
			}
			return err
		}
	}
	s.client.RetryFor = hookRetryFor
	return func(err error) error {
		if errors.Is(err, core.ErrIndexPostponed) || errors.Is(err, upgrade.ErrPostponed) { // that is no fault of the server's
			return err
		}
		if errors.Is(err, memory.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded) {
			return errors.Join(err, outage.Begin())
		}
		return err
	}
}

var errPaused = errors.New("it failed a hook just now")

// noNetwork fails every request at once.
type noNetwork struct{}

func (noNetwork) RoundTrip(*http.Request) (*http.Response, error) { return nil, errPaused }
