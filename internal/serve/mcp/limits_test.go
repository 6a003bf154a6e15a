package mcp

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
)

func TestStandardInputRefusesWhatIsOverALimitAndGoesOn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	input := "[" + strings.Repeat(ping+",", 99) + ping + "]\n" +
		`{"jsonrpc":"2.0","id":2,"method":"ping","params":[` + strings.Repeat("0,", 50_000) + "0]}\n" +
		ping + "\n"
	var output strings.Builder
	if err := Serve(t.Context(), Config{Logger: slog.New(slog.DiscardHandler)}, strings.NewReader(input), &output); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"the batch has 100 messages; the limit is 20", "limit of 50000 items", `"id":1,"result"`} {
		if strings.Count(output.String(), want) != 1 {
			t.Errorf("got %.500s, want %q once", output.String(), want)
		}
	}
}

func TestACallOverHTTPStopsWhenItsClientLeaves(t *testing.T) {
	request, leave := context.WithCancel(t.Context())
	defer leave()
	gate := RequestGate(request, func(ctx context.Context, work func(context.Context) error) error { return work(ctx) })
	calls := 0
	for range 2 {
		err := gate(context.WithoutCancel(request), func(ctx context.Context) (int, error) { // as the SDK calls it
			calls++
			leave()
			return 0, ctx.Err()
		})
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("got %v after %d calls", err, calls)
		}
	}
}
