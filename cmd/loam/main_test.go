package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/loam-memory/loam/internal/testkit/pgtest"
)

// binary is the path of the loam program, built once for all the tests here.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "loam-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	if binary, err = exec.LookPath(filepath.Join(dir, "loam")); err != nil {
		panic(err)
	}
	pgtest.Main{M: m}.Run()
}

// environment is all that a test's processes get: nothing of the user's own.
func environment(home string) []string {
	return []string{
		"PATH=" + filepath.Dir(binary) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "LOAM_HOME=" + filepath.Join(home, "loam"), "LOAM_USER=ana",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(home),
	}
}

func command(home, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = home, environment(home)
	return cmd
}

// run runs loam with --json, and returns its result.
func run[T any](t *testing.T, home string, args ...string) (result T) {
	t.Helper()
	out, err := command(home, binary, append(args, "--json")...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("loam %q: %s", args, exit.Stderr)
	}
	if err := errors.Join(err, json.Unmarshal(out, &result)); err != nil {
		t.Fatalf("loam %q: %v", args, err)
	}
	return result
}

// TestScripts runs the transcripts in testdata. Beside the usual commands, they
// have "status N PROGRAM…", which requires an exit status, and "id NAME", which
// sets a variable to the first id in stdout.
func TestScripts(t *testing.T) { runScripts(t, false) }

// TestScriptsThroughAServer runs them again, with the condition [server].
func TestScriptsThroughAServer(t *testing.T) { runScripts(t, true) }

func runScripts(t *testing.T, remote bool) {
	testscript.Run(t, testscript.Params{
		Dir:       "testdata",
		Condition: func(name string) (bool, error) { return remote && name == "server", nil },
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment(env.WorkDir)...)
			if !remote {
				return nil
			}
			n, err := launch(env.WorkDir)
			if err == nil {
				env.Defer(n.kill)
				env.Setenv("LOAM_SERVER", n.URL)
			}
			return err
		},
		Cmds: commands,
	})
}

var commands = map[string]func(*testscript.TestScript, bool, []string){
	"status": func(ts *testscript.TestScript, _ bool, args []string) {
		err := ts.Exec(args[1], args[2:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
			ts.Fatalf("got %v, want exit status %s", err, args[0])
		}
	},
	"id": func(ts *testscript.TestScript, _ bool, args []string) {
		found := regexp.MustCompile(`"id":"(\w{12})"`).FindStringSubmatch(ts.ReadFile("stdout"))
		if found == nil {
			ts.Fatalf("there is no id in stdout")
		}
		ts.Setenv(args[0], found[1])
	},
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
