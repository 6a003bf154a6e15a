package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func (a *app) version() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Print the version", Example: "  loam version --json"}
	return a.command(cmd, 0, 0, func([]string) error {
		platform := runtime.GOOS + "/" + runtime.GOARCH
		return a.print(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform}, func() {
			a.out.printf("loam %s (%s, %s)\n", version(), runtime.Version(), platform)
		})
	})
}

// version is the one that the Go tool stamped from the module or the checkout.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
