package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// A build is what the Go tool stamped into the binary, from the module or the checkout.
type build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Date     string `json:"date,omitempty"` // of the commit
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func thisBuild() build {
	b := build{Version: "devel", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	if v := info.Main.Version; v != "" && v != "(devel)" {
		b.Version = v
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "vcs.revision":
			b.Commit = s.Value
		case "vcs.time":
			b.Date = s.Value
		}
	}
	return b
}

func version() string { return thisBuild().Version }

func (a *app) version() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version, and what it was built from", Example: "  loam version --json"}
	return a.command(cmd, 0, 0, func([]string) error {
		b := thisBuild()
		return a.print(b, func() {
			a.out.printf("loam %s (%s, %s)\n", b.Version, b.Go, b.Platform)
			if b.Commit != "" {
				a.out.printf("commit %s of %s\n", b.Commit, b.Date)
			}
		})
	})
}
