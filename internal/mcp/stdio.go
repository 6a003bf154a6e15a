package mcp

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainWait is how long calls may run on after the client has closed its end.
const drainWait = 700 * time.Millisecond

// stdio is the SDK's transport, but for one thing. The SDK cancels the calls under
// way when its input ends, which would lose the writes of a client that sends them
// and hangs up. This holds back the end until they are answered.
type stdio struct {
	in  io.Reader
	out io.Writer
	sdk.Connection

	mu       sync.Mutex
	open     map[jsonrpc.ID]bool
	answered chan struct{}
}

type keepOpen struct{ io.Writer }

func (keepOpen) Close() error { return nil }

func (s *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	s.open, s.answered = map[jsonrpc.ID]bool{}, make(chan struct{}, 1)
	s.Connection, err = (&sdk.IOTransport{Reader: io.NopCloser(s.in), Writer: keepOpen{s.out}}).Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := s.Connection.Read(ctx)
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() {
		s.mu.Lock()
		s.open[req.ID] = true
		s.mu.Unlock()
	}
	if errors.Is(err, io.EOF) {
		s.drain()
	}
	return msg, err
}

func (s *stdio) Write(ctx context.Context, msg jsonrpc.Message) error {
	err := s.Connection.Write(ctx, msg)
	if resp, ok := msg.(*jsonrpc.Response); ok {
		s.mu.Lock()
		delete(s.open, resp.ID)
		s.mu.Unlock()
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (s *stdio) drain() {
	for deadline := time.After(drainWait); ; {
		s.mu.Lock()
		open := len(s.open)
		s.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-deadline:
			return
		}
	}
}
