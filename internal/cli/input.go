package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/loam-memory/loam/memory"
)

// input opens a file, or standard input for "-". The size is -1 if it is unknown.
func (a *app) input(name string) (_ io.ReadCloser, size int64, _ error) {
	if name == "-" {
		return io.NopCloser(a.stdin), -1, nil
	}
	size = -1
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, 0, fmt.Errorf("%s is a folder; name the files in it", name)
	} else if err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	f, err := os.Open(name)
	return f, size, err
}

// decoded reads text that may start with a byte order mark, and so be UTF-16.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// text returns the arguments as one text, or standard input if they are "-".
func (a *app) text(args []string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	const most = memory.MaxTextBytes + len("\r\n")
	data, err := io.ReadAll(io.LimitReader(decoded(a.stdin), int64(most)+1))
	if len(data) > most {
		return "", memory.Errorf(memory.ErrTooLarge, "standard input is over the limit of %d MiB for a text; split it up", memory.MaxTextBytes>>20)
	}
	return strings.TrimRight(string(data), "\r\n"), err
}

// ids returns the arguments, or if they are "-", the ids on standard input.
func (a *app) ids(args []string) (ids []string, _ error) {
	if !slices.Equal(args, []string{"-"}) {
		return args, nil
	}
	lines := bufio.NewScanner(decoded(a.stdin))
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		fields := strings.FieldsFunc(lines.Text(), func(r rune) bool { return strings.ContainsRune(" \t\r,\"'[]", r) })
		if slices.ContainsFunc(fields, func(f string) bool { return !memory.ValidID(strings.ToLower(f)) }) {
			fields = fields[:1]
		}
		ids = append(ids, fields...)
	}
	return ids, lines.Err()
}

func (a *app) readJSON(name string, into any) error {
	in, _, err := a.input(name)
	if err != nil {
		return err
	}
	defer in.Close()
	const most = 64 << 20
	limited := &io.LimitedReader{R: in, N: most + 1}
	dec := json.NewDecoder(transform.NewReader(decoded(limited), encoding.UTF8Validator))
	dec.DisallowUnknownFields()
	if err = dec.Decode(into); err == nil && dec.More() {
		err = errors.New("there is more after the first value")
	}
	if limited.N == 0 {
		return memory.Errorf(memory.ErrTooLarge, "the JSON is over the limit of %d MiB; split it up", most>>20)
	}
	if err != nil {
		if name == "-" {
			name = "standard input"
		}
		return memory.Errorf(memory.ErrInvalid, "cannot read %s as JSON: %w", name, err)
	}
	return nil
}

// agrees asks a question whose default answer is no.
func (a *app) agrees(question string) bool {
	if a.ctx.Err() != nil {
		return false
	}
	a.err.printf("%s [y/N] ", question)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case said := <-answer:
		return said == "y" || said == "yes"
	case <-a.ctx.Done():
		return false
	}
}
