package anchor

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/loam-memory/loam/memory"
)

var citeForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)(?:(?::|#L)(\d+)(?:-L?(\d+))?)?$`) })

// Cite returns an anchor for each PATH, PATH:LINE or PATH:FIRST-LAST. The content of those lines is tracked,
// or with no lines, that of the whole file.
func (c *Checkout) Cite(ctx context.Context, cites ...string) ([]memory.Anchor, error) {
	if len(cites) > memory.MaxAnchors {
		return nil, memory.Errorf(memory.ErrInvalid, "there are %d cites; the limit is %d", len(cites), memory.MaxAnchors)
	}
	t, err := c.openTree(ctx)
	if err != nil {
		return nil, err
	}
	defer t.root.Close()
	anchors := make([]memory.Anchor, len(cites))
	for i, cite := range cites {
		if anchors[i], err = t.cite(strings.TrimSpace(cite)); err != nil {
			return nil, memory.Errorf(memory.ErrInvalid, "cannot cite %.200q: %w", cite, err)
		}
	}
	return anchors, nil
}

// splitCite returns a cite's path and lines. With no lines, first is 0.
func splitCite(cite string) (file string, first, last int) {
	parts := citeForm().FindStringSubmatch(cite)
	if parts == nil {
		return "", 0, 0
	}
	if parts[2] == "" {
		return parts[1], 0, 0
	}
	first, _ = strconv.Atoi(parts[2]) // too large a number is past the end of any file
	last = first
	if parts[3] != "" {
		last, _ = strconv.Atoi(parts[3])
	}
	if first == 0 {
		first = -1
	}
	return parts[1], first, last
}

func nameCite(file string, first, last int) string {
	switch first {
	case 0:
		return file
	case last:
		return fmt.Sprintf("%s:%d", file, first)
	}
	return fmt.Sprintf("%s:%d-%d", file, first, last)
}

func (t *tree) cite(cite string) (memory.Anchor, error) {
	written, first, last := splitCite(cite)
	file, isInside := t.Relative(written)
	if exists, _ := t.exists(file); !isInside || !exists {
		return memory.Anchor{}, fmt.Errorf("there is no such file in the checkout at %s", t.top)
	}
	return t.citeLines(file, first, last)
}

func (t *tree) citeLines(file string, first, last int) (memory.Anchor, error) {
	a := memory.Anchor{Kind: memory.AnchorCite, Name: nameCite(file, first, last), Path: file}
	if t.isIgnored(file) { // such files hold secrets, and a short line can be guessed from its hash
		return a, errors.New("git ignores it, so it is not the same in other checkouts")
	}
	if info, err := t.root.Stat(file); err == nil && info.IsDir() && first == 0 {
		return a, nil
	}
	text, err := t.read(file)
	if err != nil {
		return a, fmt.Errorf("it is not a file inside the checkout of at most %d MiB", mostFileBytes>>20)
	}
	if first != 0 {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if first < 1 || last < first || last > len(lines) {
			return a, fmt.Errorf("the file's lines are 1 to %d", len(lines))
		}
		text = strings.Join(lines[first-1:last], "\n")
	}
	a.Hash = hashOf(text)
	return a, nil
}

// hashOf returns what [findCited] finds a text by, or "" if the text has no tokens.
func hashOf(text string) string {
	tokens := tokensOf(text)
	if len(tokens) == 0 {
		return ""
	}
	var sum uint64
	for _, token := range tokens {
		sum = sum*hashBase + token.hash
	}
	return fmt.Sprintf("%d:%016x", len(tokens), sum)
}

// hashBase makes a run of tokens' hash one that can be rolled along a file. It is part of a stored format,
// as [tokensOf] is.
const hashBase = 1099511628211

// A token is a word or a sign of some source text.
type token struct {
	hash uint64
	line int
	// opens says that a line, or an item of a list, starts with it.
	opens bool
}

var tokenForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_]+(?:\.\pN[\pL\pN_]*)*|\n|\S`) })

// tokensOf returns a text's tokens, without what a formatter changes: spaces, line breaks, commas,
// semicolons, round brackets and the choice of quotes.
func tokensOf(text string) (tokens []token) {
	line, opens := 1, true
	for _, s := range tokenForm().FindAllString(text, -1) {
		switch s {
		case "\n":
			line++
			opens = true
		case ",", ";", "(", ")":
			opens = true
		case `"`, "'", "`", "\ufeff":
		default:
			h := fnv.New64a()
			h.Write([]byte(s))
			tokens = append(tokens, token{hash: h.Sum64(), line: line, opens: opens || s == "}" || s == "]"})
			opens = s == "{" || s == "["
		}
	}
	return tokens
}

// findCited returns the lines of a text that have a cite's hash, wherever they now are, or else 0.
func findCited(text, hash string) (first, last int, _ error) {
	var n int
	var want uint64
	if _, err := fmt.Sscanf(hash, "%d:%x", &n, &want); err != nil || n < 1 {
		return 0, 0, errUnknown
	}
	tokens := tokensOf(text)
	var sum uint64
	var power uint64 = 1 // hashBase to the power of n, once that many tokens have been added
	for i, t := range tokens {
		sum = sum*hashBase + t.hash
		if i < n {
			power *= hashBase
		} else {
			sum -= tokens[i-n].hash * power
		}
		// "timeout = 30" is not found in "timeout = 30 * 2".
		if i >= n-1 && sum == want && tokens[i-n+1].opens && (i+1 == len(tokens) || tokens[i+1].opens) {
			return tokens[i-n+1].line, t.line, nil
		}
	}
	return 0, 0, nil
}

// Recite returns a fact's cites as they now are, for a revision of it or a confirmation. Lines that have shifted are followed.
// Those that have changed are taken to be at the same numbers, and a cite that leads nowhere is left out.
func (c *Checkout) Recite(ctx context.Context, anchors *memory.Anchors) (cites []memory.Anchor) {
	t, err := c.openTree(ctx)
	if err != nil {
		return nil
	}
	defer t.root.Close()
	for _, a := range itemsOf(anchors) {
		if a.Kind != memory.AnchorCite {
			continue
		}
		file := a.Path
		if exists, _ := t.exists(file); !exists {
			file, _ = t.movedTo(file, anchors.Commit) // if that is unknown, the cite is left out below
		}
		_, first, last := splitCite(a.Name)
		text, _ := t.read(file)
		if from, to, _ := findCited(text, a.Hash); first != 0 && from != 0 {
			first, last = from, to
		}
		if cite, err := t.citeLines(file, first, last); err == nil {
			cites = append(cites, cite)
		}
	}
	return cites
}

func itemsOf(anchors *memory.Anchors) []memory.Anchor {
	if anchors == nil {
		return nil
	}
	return anchors.Items
}
