package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
)

// A terminal is a command's three streams. Results go to out, and all else to err.
// Its methods for reading are in input.go.
type terminal struct {
	stdin io.Reader
	out   *printer
	err   *printer
	json  bool // --json was given
}

func newTerminal(stdin io.Reader, stdout, stderr io.Writer) *terminal {
	return &terminal{stdin: stdin, out: newPrinter(stdout), err: newPrinter(stderr)}
}

// print prints a command's result as JSON if that was asked for, and otherwise calls forPeople.
func (t *terminal) print(result any, forPeople func()) error {
	if t.json {
		return t.printJSON(result)
	}
	forPeople()
	return nil
}

func (t *terminal) printJSON(result any) error {
	enc := json.NewEncoder(t.out.w)
	enc.SetEscapeHTML(false)
	if t.out.isTerminal {
		enc.SetIndent("", "  ")
	}
	return enc.Encode(result)
}

// notef tells the user something that is not the result.
func (t *terminal) notef(format string, args ...any) {
	t.err.printf("loam: %s\n", sanitise(withFlagHints(fmt.Sprintf(format, args...))))
}

func (t *terminal) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(t.err.w, &slog.HandlerOptions{Level: level}))
}
