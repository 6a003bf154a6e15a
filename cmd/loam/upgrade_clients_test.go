//go:build slow

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// inFirstSource runs a program in the first release's folder, with one more variable.
func inFirstSource(t *testing.T, variable, program string, arguments ...string) {
	t.Helper()
	cmd := exec.Command(program, arguments...)
	cmd.Dir = firstSource()
	cmd.Env = append(os.Environ(), variable)
	out, err := cmd.CombinedOutput()
	t.Logf("%s", out)
	equal(t, err, nil)
}

// The first release's server is tried too, to show that the test expects what that gave.
func TestUpgradeKeepsTheFirstGoClientWorking(t *testing.T) {
	first := firstBinary(t)
	equal(t, os.CopyFS(filepath.Join(firstSource(), "firstclient"), os.DirFS("testdata/firstclient")), nil)
	for name, program := range map[string]string{"first server": first, "new server": binary} {
		t.Run(name, func(t *testing.T) {
			r := newRelease(t, filepath.Join(t.TempDir(), "loam.db"))
			r.program = program
			r.commitDocs()
			write(t, r.home, "loam/config.yaml",
				"lint:\n  targets:\n    - {scope: team, docs: docs, repository: "+filepath.Join(r.home, "repo")+"}\n")
			inFirstSource(t, "LOAM_TEST_SERVER="+r.startNode().URL, "go", "test", "-count=1", "./firstclient")
		})
	}
}

// This runs that release's own tests, and needs pip. Two files are left out: one expects
// a server to have nothing that the client lacks, and the other does not use the client.
func TestUpgradeKeepsTheFirstPythonClientWorking(t *testing.T) {
	firstBinary(t)
	inFirstSource(t, "LOAM_BINARY="+binary,
		"sh", "clients/python/check.sh", "--ignore", "tests/test_openapi.py", "--ignore", "tests/test_fuzz.py")
}
