//go:build clients

package realclients

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A user has a scratch home with a repository in it, and a mock model.
type user struct {
	*testing.T
	home, repo string
	// env is all that the user's programs get: nothing of the real user's own.
	env   []string
	model *model
}

func newUser(t *testing.T) *user {
	if os.Getenv("LOAM_TEST_CLIENTS") == "" || os.Getenv("LOAM_BINARY") == "" {
		t.Fatal("LOAM_TEST_CLIENTS or LOAM_BINARY is not set; run .ci/check-clients")
	}
	u := &user{T: t, home: t.TempDir(), model: newModel(t)}
	if kept := os.Getenv("LOAM_TEST_KEEP"); kept != "" {
		u.home = filepath.Join(kept, t.Name())
	}
	u.repo = filepath.Join(u.home, "shop")
	for _, folder := range []string{"shop", "tmp", "bin"} {
		u.must(os.MkdirAll(filepath.Join(u.home, folder), 0o700))
	}
	for _, name := range []string{"node", "git"} {
		program, err := exec.LookPath(name)
		u.must(err)
		u.must(os.Symlink(program, filepath.Join(u.home, "bin", name)))
	}
	binary, err := os.ReadFile(os.Getenv("LOAM_BINARY"))
	u.must(err)
	u.must(os.WriteFile(u.binary(), binary, 0o700))
	u.env = []string{
		"HOME=" + u.home, "TMPDIR=" + filepath.Join(u.home, "tmp"), "PATH=" + filepath.Join(u.home, "bin") + ":/usr/bin:/bin",
		"HTTP_PROXY=" + u.model.url, "HTTPS_PROXY=" + u.model.url, "NO_PROXY=127.0.0.1,localhost",
		"GIT_CONFIG_NOSYSTEM=1", "LOAM_HOOK_TIMEOUT=1m",
	}
	u.run("git", "init", "-q")
	return u
}

func clientProgram(name string) string {
	return filepath.Join(os.Getenv("LOAM_TEST_CLIENTS"), "node_modules", ".bin", name)
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(name, text string) {
	u.Helper()
	path := filepath.Join(u.home, name)
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, []byte(text), 0o600))
}

func (u *user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(filepath.Join(u.home, name))
	u.must(err)
	return string(text)
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), 2*time.Minute)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = u.repo
	cmd.Env = u.env
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// run runs a program in the repository, and returns its standard output.
func (u *user) run(program string, args ...string) string {
	u.Helper()
	var stderr strings.Builder
	cmd := u.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

func (u *user) loam(args ...string) string {
	u.Helper()
	return u.run(u.binary(), args...)
}

// binary is the user's own copy of loam.
func (u *user) binary() string { return filepath.Join(u.home, "bin", "loam") }

// setUp connects a client to the mock model and to Loam.
func (u *user) setUp(c client) {
	u.Helper()
	c.configure(u)
	u.loam("setup", c.name)
	if c.trust != nil {
		c.trust(u)
	}
}

// converse holds a new conversation of one turn, and returns the requests that the model received.
func (u *user) converse(c client, prompt, reply string, calls ...toolCall) []string {
	u.Helper()
	u.model.script(reply, calls...)
	out := u.run(clientProgram(c.command[0]), append(c.command[1:], prompt)...)
	requests := u.model.received()
	if len(requests) == 0 || !strings.Contains(out, reply) {
		u.Fatalf("%s made %d requests, and printed %q", c.name, len(requests), out)
	}
	u.write("requests/"+c.name+".jsonl", strings.Join(requests, "\n"))
	return requests
}
