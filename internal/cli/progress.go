package cli

import (
	"context"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/loam-memory/loam/internal/upgrade"
)

// A progress shows how far some work has come. On a terminal it is a bar, and elsewhere
// a line now and then. Work that ends quickly shows nothing.
type progress struct {
	term      *terminal
	label     string
	inBytes   bool
	showAfter time.Time
	bar       *progressbar.ProgressBar
}

const (
	progressBarDelay     = 300 * time.Millisecond
	progressLineInterval = 10 * time.Second
)

func newProgress(term *terminal, label string) *progress {
	delay := progressLineInterval
	if term.err.isTerminal {
		delay = progressBarDelay
	}
	return &progress{term: term, label: clip(label, 50), showAfter: time.Now().Add(delay)}
}

// newByteProgress is newProgress for work that is measured in bytes.
func newByteProgress(term *terminal, label string) *progress {
	p := newProgress(term, label)
	p.inBytes = true
	return p
}

// set reports progress. The total is -1 if it is unknown.
func (p *progress) set(done, total int64) {
	if time.Now().Before(p.showAfter) {
		return
	}
	if p.term.err.isTerminal {
		p.setBar(done, total)
	} else if total > 0 {
		p.term.notef("%s: %d%%", p.label, 100*done/total)
		p.showAfter = time.Now().Add(progressLineInterval)
	}
}

func (p *progress) setBar(done, total int64) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.term.err.w),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowBytes(p.inBytes),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
	if total > 0 && total != p.bar.GetMax64() {
		p.bar.ChangeMax64(total)
	}
	_ = p.bar.Set64(done)
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}

// withUpgradeProgress returns a context in which the migration of an older store shows its progress.
func withUpgradeProgress(ctx context.Context, term *terminal) context.Context {
	p := newProgress(term, "Upgrading the store")
	return upgrade.WithProgress(ctx, func(done, total int) {
		p.set(int64(done), int64(total))
		if done == total {
			p.end()
		}
	})
}

// A byteCounter is a writer that reports how many bytes it has been given so far.
type byteCounter struct {
	n      int64
	report func(int64)
}

func (c *byteCounter) Write(b []byte) (int, error) {
	c.n += int64(len(b))
	c.report(c.n)
	return len(b), nil
}
