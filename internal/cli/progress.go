package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

// A progress shows how far some work has come, once it has taken a moment: as a bar on
// a terminal, and elsewhere as a line now and then.
type progress struct {
	*app
	what  string
	bytes bool
	next  time.Time
	bar   *progressbar.ProgressBar
}

const progressLines = 10 * time.Second

func (a *app) progress(what string, bytes bool) *progress {
	p := &progress{app: a, what: clip(what, 50), bytes: bytes, next: time.Now().Add(progressLines)}
	if a.err.terminal {
		p.next = time.Now().Add(300 * time.Millisecond)
	}
	return p
}

// set takes a total of -1 if it is unknown.
func (p *progress) set(done, total int64) {
	switch {
	case time.Now().Before(p.next):
	case p.err.terminal:
		if p.bar == nil {
			p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(p.err.w), progressbar.OptionSetDescription(inert(p.what)),
				progressbar.OptionShowBytes(p.bytes), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		if total > 0 && total != p.bar.GetMax64() {
			p.bar.ChangeMax64(total)
		}
		_ = p.bar.Set64(done)
	case total > 0:
		p.notef("%s: %d%%", p.what, 100*done/total)
		p.next = time.Now().Add(progressLines)
	}
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}

// A tally is a writer that reports how much it has been given.
type tally struct {
	n      int64
	report func(int64)
}

func (t *tally) Write(b []byte) (int, error) {
	t.n += int64(len(b))
	t.report(t.n)
	return len(b), nil
}
