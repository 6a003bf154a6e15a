package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/memory"
)

// inheritedGitVars are the prefixes of the only GIT_ variables that are passed on to git. The
// others could point it at another repository, or make it log credentials.
var inheritedGitVars = []string{
	"GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_SSH", "GIT_SSL_", "GIT_PROXY_",
	"GIT_EXEC_PATH=", "GIT_CEILING_DIRECTORIES=", "GIT_ALLOW_PROTOCOL=",
	"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_",
}

type setting struct{ key, value string }

// environ returns the environment for git. Settings are passed in it rather than as arguments,
// since any user of the machine can read a process's arguments.
func (r *Repo) environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		inherited := slices.ContainsFunc(inheritedGitVars, func(p string) bool { return strings.HasPrefix(v, p) })
		return strings.HasPrefix(v, "GIT_") && !inherited
	})
	env = append(env, "LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never",
		"SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force") // unlike BatchMode, this keeps the user's own ssh command
	settings := []setting{{"core.hooksPath", os.DevNull}, {"core.fsmonitor", "false"}, {"i18n.commitEncoding", "UTF-8"}}
	if r.remote != nil {
		env = append(env, "GIT_DIR="+r.dir)
		settings = append(settings, r.remote.settings...)
	}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, s.value))
		n++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(n))
}

// A failure is the error for a git command that exited with a non-zero status.
type failure struct {
	status int
	stderr string
}

func (f *failure) Error() string { return cmp.Or(f.stderr, "exit status "+strconv.Itoa(f.status)) }

// stderrContains reports whether err is a git failure whose output has one of the phrases.
func stderrContains(err error, phrases ...string) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(f.stderr, p) })
}

// pipe runs git on input, with extra variables, and returns its output.
func (r *Repo) pipe(ctx context.Context, input []byte, env []string, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = append(r.environ(), env...)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second // ssh or a credential helper may outlive git and hold its pipes
	out, err := cmd.Output()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return out, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return nil, memory.Errorf(memory.ErrUnavailable, "cannot run git: %w; install git 2.31 or later", err)
	}
	text := strings.Join(strings.Fields(stderr.String()), " ")
	if r.remote != nil {
		for _, secret := range r.remote.secrets {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return nil, memory.Errorf(memory.ErrUnavailable, "git %s failed: %w", args[0], &failure{exit.ExitCode(), text})
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return trimOutput(r.pipe(ctx, nil, nil, args...))
}

// lookUp runs a git command that exits with status 1 when it finds nothing, and returns "" for that
// case.
func (r *Repo) lookUp(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, args...)
	if f, ok := errors.AsType[*failure](err); ok && f.status == 1 {
		return "", nil
	}
	return out, err
}

func trimOutput(out []byte, err error) (string, error) {
	return strings.TrimRight(string(out), "\r\n"), err
}
