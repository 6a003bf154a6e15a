package sqlrow

import (
	"embed"
	"io/fs"
	"strings"
)

// Migrations returns the scripts in a driver's migrations folder, in order. Script n takes
// a store from format n-1 to n. Released ones never change.
func Migrations(files embed.FS) (scripts []string) {
	names, _ := fs.Glob(files, "migrations/*.sql") // what is embedded can always be read
	for _, name := range names {
		script, _ := files.ReadFile(name)
		scripts = append(scripts, strings.ReplaceAll(string(script), "\r\n", "\n"))
	}
	return scripts
}
