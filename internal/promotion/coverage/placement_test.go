package coverage

import "testing"

func TestAFactIsPlacedOrCalledAConflictOnlyOnStrongEvidence(t *testing.T) {
	docs := read(t, `# Guide

## Completions

The zsh completion script is written to standard output.

Custom snippets that were written for the legacy shell are not logged, parsed or expanded, and sessions ignore them silently.

## Uploads

The client retries failed uploads with backoff.

Uploads time out after 30 seconds.

## Testing

Integration tests need a running Postgres database.
`, Options{})
	for _, want := range []struct {
		fact    string
		verdict Verdict
		fits    bool
	}{
		{"The client retries failed uploads with backoff and jitter", New, true},
		{"Integration tests need a running Postgres database with PostGIS", New, true},
		{"Uploads time out after 60 seconds", Conflict, true},
		{"The zsh completion script is tested by hand", New, false},
		{"The completion script is a Go template", New, false},
		{"The client does not retry failed uploads in tests", New, false},
		{"Sessions are logged", New, false},
		{"Billing is monthly. Prices are in cents. The client retries failed uploads with backoff.", New, false},
	} {
		got, err := docs.Check(t.Context(), want.fact)
		check(t, err)
		if got.Verdict != want.verdict || got.Fits != want.fits {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
