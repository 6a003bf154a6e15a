package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/loam-memory/loam/internal/textfile"
	"github.com/loam-memory/loam/memory"
)

// openInput opens a file, or standard input for "-". The size is -1 if it is unknown.
func (t *terminal) openInput(name string) (_ io.ReadCloser, size int64, _ error) {
	if name == "-" {
		return io.NopCloser(t.stdin), -1, nil
	}
	size = -1
	if info, err := os.Stat(name); err == nil {
		if info.IsDir() {
			return nil, 0, fmt.Errorf("%s is a folder; name the files in it", name)
		}
		if info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	f, err := os.Open(name)
	return f, size, err
}

// decoded reads text that may start with a byte order mark, and so be UTF-16.
func decoded(r io.Reader) io.Reader {
	return textfile.NewReader(r)
}

// readText returns the arguments as one text, or standard input if they are "-".
func (t *terminal) readText(args []string) (string, error) {
	if !slices.Equal(args, []string{"-"}) {
		return strings.Join(args, " "), nil
	}
	const limit = memory.MaxTextBytes + len("\r\n")
	data, err := io.ReadAll(io.LimitReader(decoded(t.stdin), int64(limit)+1))
	if len(data) > limit {
		const mib = memory.MaxTextBytes >> 20
		return "", memory.Errorf(memory.ErrTooLarge, "standard input is over the limit of %d MiB for a text; split it up", mib)
	}
	return strings.TrimRight(string(data), "\r\n"), err
}

// readIDs returns the arguments, or if they are "-", the ids on standard input.
// A line there is either a list of ids, or one id followed by anything, as 'loam list' prints.
func (t *terminal) readIDs(args []string) ([]string, error) {
	if !slices.Equal(args, []string{"-"}) {
		return args, nil
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r,\"'[]", r) }
	isNotID := func(field string) bool { return !memory.ValidID(strings.ToLower(field)) }
	var ids []string
	lines := bufio.NewScanner(decoded(t.stdin))
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		fields := strings.FieldsFunc(lines.Text(), isSeparator)
		if slices.ContainsFunc(fields, isNotID) {
			fields = fields[:1]
		}
		ids = append(ids, fields...)
	}
	return ids, lines.Err()
}

// readJSON decodes the one JSON value in a file, or on standard input for "-". It refuses unknown fields.
func (t *terminal) readJSON(name string, into any) error {
	in, _, err := t.openInput(name)
	if err != nil {
		return err
	}
	defer in.Close()
	const limit = 64 << 20
	limited := &io.LimitedReader{R: in, N: limit + 1}
	dec := json.NewDecoder(transform.NewReader(decoded(limited), encoding.UTF8Validator))
	dec.DisallowUnknownFields()
	err = dec.Decode(into)
	if err == nil && dec.More() {
		err = errors.New("there is more after the first value")
	}
	if limited.N == 0 {
		return memory.Errorf(memory.ErrTooLarge, "the JSON is over the limit of %d MiB; split it up", limit>>20)
	}
	if err != nil {
		if name == "-" {
			name = "standard input"
		}
		return memory.Errorf(memory.ErrInvalid, "cannot read %s as JSON: %w", name, err)
	}
	return nil
}

// confirm asks a question whose default answer is no.
func (t *terminal) confirm(ctx context.Context, question string) bool {
	if ctx.Err() != nil {
		return false
	}
	t.err.printf("%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(t.stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
