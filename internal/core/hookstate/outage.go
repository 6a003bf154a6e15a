package hookstate

import (
	"os"
	"path/filepath"
	"time"
)

// pause is how long hooks leave a server alone after it has failed one of them.
const pause = 30 * time.Second

// An Outage is a file that says when a server last failed a hook.
type Outage string

// OutageOf returns the record for the server at an address.
func OutageOf(cacheDir, address string) Outage {
	return Outage(filepath.Join(folder(cacheDir), hash(address)+".down"))
}

// IsOn reports whether the server has failed a hook just now.
func (o Outage) IsOn() bool {
	info, err := os.Stat(string(o))
	return err == nil && time.Since(info.ModTime()).Abs() < pause
}

// Begin notes that the server has failed a hook.
func (o Outage) Begin() error { return os.WriteFile(string(o), []byte("down\n"), 0o600) }
