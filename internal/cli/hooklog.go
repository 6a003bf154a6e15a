package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A hook cannot show an error to anyone, so it writes to this log, which doctor shows.
const (
	hookLog         = "hooks.log"
	maxHookLogBytes = 256 << 10

	maxHookTroubleAge = 7 * 24 * time.Hour
	maxHookTroubles   = 5
)

// logHook adds a line to the log, and starts the log again once it is too long.
// It ignores its own errors, having nowhere to report them.
func logHook(event string, trouble error) {
	dir, err := findHome()
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	path := filepath.Join(dir, hookLog)
	mode := os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > maxHookLogBytes {
		mode = os.O_TRUNC
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return
	}
	defer f.Close()
	line := cmp.Or(event, hookName) + ": " + withFlagHints(trouble.Error())
	fmt.Fprintln(f, time.Now().UTC().Format(time.RFC3339), clip(line, 500))
}

// hookTroubles returns the latest lines of the hooks' log, oldest first.
func (s *settings) hookTroubles(now time.Time) (lines []string) {
	if s.home == "" {
		return nil
	}
	log, _ := os.ReadFile(filepath.Join(s.home, hookLog)) // there is none until a hook has trouble
	for line := range strings.Lines(string(log)) {
		stamp, _, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && now.Sub(at) < maxHookTroubleAge {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines[max(0, len(lines)-maxHookTroubles):]
}
