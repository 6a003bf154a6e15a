package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestSetup runs the transcripts in testdata/setup, with no coding agent on the PATH.
// "serve" starts a team server on $WORK/loam, and sets $URL.
func TestSetup(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the transcripts use sh")
	}
	tools := t.TempDir()
	for _, name := range []string{"git", "sh", "sed", "date"} {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(tools, name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/setup",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+filepath.Join(env.WorkDir, "home"), "LOAM="+binary,
				"PATH="+filepath.Dir(binary)+":"+tools, "GIT_CONFIG_NOSYSTEM=1")
			return os.MkdirAll(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": commands["status"],
			"serve": func(ts *testscript.TestScript, _ bool, _ []string) {
				n, err := launch(ts.Getenv("WORK"))
				ts.Check(err)
				ts.Defer(n.kill)
				ts.Setenv("URL", n.URL)
			},
		},
	})
}
