package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	xterm "golang.org/x/term"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/internal/coding/anchor"
	"github.com/loam-memory/loam/internal/describe"
	"github.com/loam-memory/loam/memory"
)

// stepThrough shows each item, and settles it as the user says. It asks for the items again after each
// decision, since settling one can settle or change others.
func stepThrough(ctx context.Context, term *terminal, conn *connection, q loam.ReviewQuery, review loam.Review) error {
	skipped := map[string]bool{}
	settled := 0
	q.Limit = len(review.Items)
	for {
		next := slices.IndexFunc(review.Items, func(item loam.ReviewItem) bool { return !skipped[item.ID] })
		if next < 0 {
			break
		}
		item := review.Items[next]
		key, err := askAbout(ctx, term, item, q.Scope)
		if err != nil {
			return err
		}
		if key == 'q' {
			break
		}
		if key != 's' {
			err = settleByKey(ctx, conn, item, key)
		}
		switch {
		case errors.Is(err, memory.ErrForbidden), errors.Is(err, memory.ErrConflict), errors.Is(err, memory.ErrNotFound):
			term.notef("%v", err)
			skipped[item.ID] = true
		case err != nil:
			return err
		case key == 's':
			skipped[item.ID] = true
		default:
			settled++
		}
		q.Limit = min(max(q.Limit, len(skipped)+1), memory.MaxResults)
		if review, err = conn.engine.Review(ctx, conn.caller, q); err != nil {
			return err
		}
	}
	term.out.printf("Settled %s.\n", describe.Number(settled, "item", "items"))
	return nil
}

// askAbout shows an item, and returns the key that the user presses.
func askAbout(ctx context.Context, term *terminal, item loam.ReviewItem, scope string) (byte, error) {
	p := term.out
	printItem(p, item, scope)
	if len(item.Memories) == 2 {
		diff := wordDiff(p, item.Memories[0].Text, item.Memories[1].Text)
		p.printf("\n%*s%s\n", textColumn, "", indentLaterLines(diff, textColumn))
	}
	choices := describe.ChoicesFor(item)
	keys, prompt := "adsq", "[a]ccept: "+choices.Accept
	if choices.Reverse != "" {
		keys += "r"
		prompt += ", [r]everse: " + choices.Reverse
	}
	prompt += ", [d]ismiss: " + choices.Dismiss
	if item.Kind == anchor.ReviewStale {
		keys += "x"
		prompt += ", [x] retract it"
	}
	p.printf("\n%s, [s]kip, [q]uit: ", prompt)
	key, err := readKey(ctx, term.stdin.(*os.File), keys)
	p.printf("%c\n\n", key)
	return key, err
}

func settleByKey(ctx context.Context, conn *connection, item loam.ReviewItem, key byte) (err error) {
	switch key {
	case 'a':
		_, err = conn.engine.Accept(ctx, conn.caller, []string{item.ID}, "")
	case 'r':
		_, err = conn.engine.SupersedeBy(ctx, conn.caller, item.Memories[1].ID, item.Memories[0].ID, "")
	case 'x':
		_, err = conn.engine.Retract(ctx, conn.caller, []string{item.Memories[0].ID}, describeStale(item.Memories[0]))
	case 'd':
		_, err = conn.engine.Dismiss(ctx, conn.caller, []string{item.ID}, "")
	}
	return err
}

// readKey waits for one of some keys, without Enter. Ctrl-C, Ctrl-D and the end of input read as q.
func readKey(ctx context.Context, tty *os.File, keys string) (byte, error) {
	const ctrlC, ctrlD, escape = 3, 4, 27
	before, err := xterm.MakeRaw(int(tty.Fd()))
	if err != nil {
		return 'q', err
	}
	restore := func() { _ = xterm.Restore(int(tty.Fd()), before) } // the terminal may be gone
	defer restore()
	defer context.AfterFunc(ctx, restore)() // a signal ends the process without returning from here

	for {
		var typed [1]byte
		_, err := io.ReadFull(tty, typed[:])
		key := byte(unicode.ToLower(rune(typed[0])))
		switch {
		case err != nil || key == ctrlC || key == ctrlD:
			return 'q', nil
		case key == escape: // an arrow key ends in a letter, which must not be taken for a decision
			_, _ = tty.Read(make([]byte, 16))
		case strings.IndexByte(keys, key) >= 0:
			return key, nil
		}
	}
}
