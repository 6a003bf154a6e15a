package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/loam-memory/loam/internal/serve/api"
	"github.com/loam-memory/loam/memory"
)

// drainWait is how long the server waits for one more answer after its input has ended.
const drainWait = 700 * time.Millisecond

// The input is not read while so many calls, or so many bytes of them, wait for their answers.
const (
	maxOpenCalls = 1000
	maxOpenBytes = 32 << 20
)

// stdio wraps the SDK's transport, to change two things that would lose writes. The SDK
// stops at a line that it cannot parse; this answers it with an error and goes on.
// And the SDK cancels the calls under way when its input ends; this holds back the
// end for as long as they keep being answered.
type stdio struct {
	in  io.Reader
	out *sharedWriter
	sdk.Connection

	mu         sync.Mutex
	open       map[jsonrpc.ID]int // the size of each call that is not answered yet
	openBytes  int
	closed     chan struct{}
	closing    sync.Once
	answered   chan struct{}
	unanswered int // how many were open when drain stopped
}

// A sharedWriter takes whole messages from several goroutines, and is never closed.
type sharedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (s *sharedWriter) Write(message []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.w.Write(message)
}

// waitForReader returns once the message that is being written, if any, has been read.
func (s *sharedWriter) waitForReader() {
	s.mu.Lock()
	defer s.mu.Unlock()
}

func (*sharedWriter) Close() error { return nil }

func (s *stdio) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	s.open = map[jsonrpc.ID]int{}
	s.answered = make(chan struct{}, 1)
	s.closed = make(chan struct{})
	r, w := io.Pipe()
	go func() { w.CloseWithError(s.filterInput(w)) }()
	s.Connection, err = (&sdk.IOTransport{Reader: r, Writer: s.out, MaxLineLength: -1}).Connect(ctx)
	return s, err
}

// filterInput copies the lines of the input that are messages, and refuses the others.
func (s *stdio) filterInput(to io.Writer) error {
	in := bufio.NewReaderSize(s.in, 64<<10)
	var line []byte
	for {
		part, more, err := in.ReadLine()
		if err != nil {
			return err
		}
		if len(line) <= maxMessageBytes {
			line = append(line, part...)
		}
		if more {
			continue
		}
		if err := s.forward(to, line); err != nil {
			return err
		}
		line = nil
	}
}

// forward copies a line if it is a message or a batch within the limits, and otherwise refuses it.
func (s *stdio) forward(to io.Writer, line []byte) error {
	if len(line) > maxMessageBytes {
		return s.refuse(jsonrpc.CodeInvalidRequest, "the message is over the limit of 16 MiB")
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return nil
	}
	if _, err := api.CountValues(line, api.MaxListItems); err != nil {
		return s.refuse(jsonrpc.CodeInvalidRequest, err.Error())
	}
	messages, err := Split(line)
	if errors.Is(err, memory.ErrTooLarge) {
		return s.refuse(jsonrpc.CodeInvalidRequest, err.Error())
	}
	if len(messages) == 0 || !json.Valid(line) || slices.ContainsFunc(messages, isMalformed) {
		return s.refuse(jsonrpc.CodeParseError, "the line is not a JSON-RPC message")
	}
	_, err = to.Write(append(line, '\n'))
	return err
}

func isMalformed(message json.RawMessage) bool {
	_, err := jsonrpc.DecodeMessage(message)
	return err != nil
}

func (s *stdio) refuse(code int, why string) error {
	_, err := fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
	return err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	for s.isFull() {
		select {
		case <-s.answered:
		case <-s.closed:
			return nil, io.EOF
		}
	}
	msg, err := s.Connection.Read(ctx)
	if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() && req.Method != listenMethod {
		s.mu.Lock()
		s.openBytes += len(req.Params) - s.open[req.ID]
		s.open[req.ID] = len(req.Params)
		s.mu.Unlock()
	}
	if errors.Is(err, io.EOF) {
		s.drain()
	}
	return msg, err
}

func (s *stdio) isFull() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open) >= maxOpenCalls || s.openBytes >= maxOpenBytes
}

func (s *stdio) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return s.Connection.Close()
}

func (s *stdio) Write(ctx context.Context, msg jsonrpc.Message) error {
	err := s.Connection.Write(ctx, msg)
	if resp, ok := msg.(*jsonrpc.Response); ok {
		s.mu.Lock()
		s.openBytes -= s.open[resp.ID]
		delete(s.open, resp.ID)
		s.mu.Unlock()
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}

// drain waits until every call is answered, or none has been for drainWait.
func (s *stdio) drain() {
	for {
		s.mu.Lock()
		open := len(s.open)
		s.unanswered = open
		s.mu.Unlock()
		if open == 0 {
			return
		}
		select {
		case <-s.answered:
		case <-time.After(drainWait):
			return
		}
	}
}

// abandoned reports the tool calls that were still running when the server stopped.
func (s *stdio) abandoned() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unanswered == 0 {
		return nil
	}
	return fmt.Errorf("the input ended, and %d calls were stopped unanswered", s.unanswered)
}
