package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/loam-memory/loam/internal/meter"
	"github.com/loam-memory/loam/internal/serve/tools"
	"github.com/loam-memory/loam/memory"
)

const (
	// maxMessageBytes is the limit on a message on standard input, or on a batch of them.
	maxMessageBytes = 16 << 20
	// maxBatch is the limit on the messages in a batch, whose answers are all held until the last is ready.
	maxBatch = 20
	// maxResultBytes is the limit on a tool's result. The largest memory fits, however its text is escaped.
	maxResultBytes = 8 << 20
)

// listenMethod opens a stream that is answered only when it ends.
const listenMethod = "subscriptions/listen"

// Split returns the messages of a batch, or else data as the one message. It refuses a batch that is too long.
func Split(data []byte) ([]json.RawMessage, error) {
	var batch []json.RawMessage
	isArray := bytes.HasPrefix(bytes.TrimSpace(data), []byte("["))
	if !isArray {
		return []json.RawMessage{data}, nil
	}
	if err := json.Unmarshal(data, &batch); err != nil {
		return nil, memory.Errorf(memory.ErrInvalid, "the batch is not JSON: %w", err)
	}
	if len(batch) > maxBatch {
		return nil, memory.Errorf(memory.ErrTooLarge, "the batch has %d messages; the limit is %d", len(batch), maxBatch)
	}
	return batch, nil
}

// Listens reports whether the messages are a request for a stream of notifications. Such a request lasts
// for as long as its client runs, so it must hold next to nothing: it is refused unless it is short and alone.
func Listens(messages []json.RawMessage) (bool, error) {
	const maxListenBytes = 4 << 10
	if !slices.ContainsFunc(messages, isListen) {
		return false, nil
	}
	if len(messages) > 1 || len(messages[0]) > maxListenBytes {
		return false, memory.Errorf(memory.ErrTooLarge, "%s must be sent alone, in at most %d KiB", listenMethod, maxListenBytes>>10)
	}
	return true, nil
}

func isListen(message json.RawMessage) bool {
	decoded, err := jsonrpc.DecodeMessage(message)
	request, isRequest := decoded.(*jsonrpc.Request)
	return err == nil && isRequest && request.Method == listenMethod
}

// A Gate decides when a tool's call runs. It runs call with the context that bounds it, or returns why not.
type Gate func(ctx context.Context, call func(context.Context) (resultBytes int, err error)) error

// RequestGate returns the gate of one HTTP request. Its calls take turns, and stop when the request's context
// ends. Once their results pass the limit, the rest are refused without being run. Each is done through run.
func RequestGate(request context.Context, run func(context.Context, func(context.Context) error) error) Gate {
	turn := make(chan struct{}, 1)
	answered := 0
	return func(_ context.Context, call func(context.Context) (int, error)) error {
		turn <- struct{}{}
		defer func() { <-turn }()
		if err := request.Err(); err != nil {
			return err
		}
		if answered > maxResultBytes {
			return memory.Errorf(memory.ErrTooLarge,
				"this call was not run: the batch's results are over the limit of %d MiB; send it alone", maxResultBytes>>20)
		}
		return run(request, func(ctx context.Context) error {
			if err := holdResults(ctx, answered); err != nil {
				return err
			}
			size, err := call(ctx)
			if errors.Is(err, errResultTooLarge) { // it was not kept, but it took as much work
				size = maxResultBytes + 1
			}
			answered += size
			return err
		})
	}
}

// streamGate returns the gate of a client on standard input and output. A few of its calls run at
// once, and none starts while the client has stopped reading the answers.
func streamGate(out *sharedWriter) Gate {
	const maxRunning = 4
	running := make(chan struct{}, maxRunning)
	return func(ctx context.Context, call func(context.Context) (int, error)) error {
		select {
		case running <- struct{}{}:
			defer func() { <-running }()
		case <-ctx.Done():
			return ctx.Err()
		}
		out.waitForReader()
		_, err := call(meter.With(ctx, meter.Alone{}))
		return err
	}
}

// holdResults returns an error unless the request may hold so many bytes of results. Each is sent both
// as text and as a value, and the SDK copies it several times on the way.
func holdResults(ctx context.Context, size int) error {
	const copies = 16
	return meter.Hold(ctx, min(size*copies, meter.MaxBytes))
}

// encodeResult returns the JSON of what a tool returned, unless that is over the limit.
func encodeResult(t tools.Tool, value any) ([]byte, error) {
	var text resultBuffer
	err := jsonv2.MarshalWrite(&text, value, jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false))
	switch {
	case !errors.Is(err, errResultTooLarge):
		return text.written.Bytes(), err
	case t.ReadOnly:
		return nil, fmt.Errorf("%w; lower the budget", errResultTooLarge)
	}
	return nil, fmt.Errorf("that is done, but %w", errResultTooLarge)
}

var errResultTooLarge = memory.Errorf(memory.ErrTooLarge, "the result is over the limit of %d MiB", maxResultBytes>>20)

// A resultBuffer stops the encoding of a result as soon as it is over the limit.
type resultBuffer struct{ written bytes.Buffer }

func (b *resultBuffer) Write(data []byte) (int, error) {
	if b.written.Len()+len(data) > maxResultBytes {
		return 0, errResultTooLarge
	}
	return b.written.Write(data)
}
