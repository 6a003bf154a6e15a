package cli

import (
	"context"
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

func newVersionCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and what it was built from",
		Example: "  loam version --json",
		RunE:    g.withSettings(func(context.Context, []string) error { return runVersion(g.term) }),
	}
}

func runVersion(term *terminal) error {
	b := thisBuild()
	return term.print(b, func() {
		term.out.printf("loam %s (%s, %s)\n", b.Version, b.Go, b.Platform)
		if b.Commit != "" {
			term.out.printf("commit %s of %s\n", b.Commit, b.Date)
		}
	})
}
