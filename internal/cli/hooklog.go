package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The hooks' log keeps what a hook could tell nobody, for doctor to show.
const (
	hookLog          = "hooks.log"
	hookTroublesAge  = 7 * 24 * time.Hour
	hookTroublesMost = 5
)

// logHook has nowhere to report its own failure.
func logHook(event string, trouble error) {
	const longest = 256 << 10
	dir, err := home()
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	path, mode := filepath.Join(dir, hookLog), os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > longest {
		mode = os.O_TRUNC
	}
	if f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600); err == nil {
		defer f.Close()
		line := cmp.Or(event, hookName) + ": " + trouble.Error()
		fmt.Fprintln(f, time.Now().UTC().Format(time.RFC3339), clip(strings.Join(strings.Fields(line), " "), 500))
	}
}

// hookTroubles returns the latest lines of the hooks' log, oldest first.
func (s *settings) hookTroubles(now time.Time) (lines []string) {
	if s.home == "" {
		return nil
	}
	log, _ := os.ReadFile(filepath.Join(s.home, hookLog)) // there is none until a hook has trouble
	for line := range strings.Lines(string(log)) {
		stamp, _, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && now.Sub(at) < hookTroublesAge {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines[max(0, len(lines)-hookTroublesMost):]
}
