package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/loam-memory/loam"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

var (
	ctx   = context.Background()
	admin = memory.Caller{Tenant: "default", User: "ana", Agent: "faults"}
)

// hangTimeout is how long a process may go without an answer.
const hangTimeout = 3 * time.Minute

// A site is a home folder with a tiny model, its store, and the ledgers of its writers.
type site struct {
	plan
	paths
	random  *rand.Rand
	ledgers []*ledger
	// adjust is applied to each command before it starts.
	adjust func(*exec.Cmd)
}

type paths struct{ root, home, store, model string }

// pathsFromEnvironment returns the paths that [site.command] has passed to this process.
func pathsFromEnvironment() paths {
	return paths{home: os.Getenv("LOAM_HOME"), store: os.Getenv("LOAM_STORE"), model: os.Getenv("LOAM_EMBEDDER")}
}

func newSite(p plan, root string, random *rand.Rand) *site {
	home := filepath.Join(root, "home")
	s := &site{
		plan:   p,
		paths:  paths{root, home, filepath.Join(home, "loam.db"), filepath.Join(root, "model")},
		random: random,
		adjust: func(*exec.Cmd) {},
	}
	check(errors.Join(os.Mkdir(home, 0o700), berttest.Write(s.model)))
	for n := range 4 {
		s.ledgers = append(s.ledgers, newLedger(n, random.Uint64()))
	}
	return s
}

// at returns a site like s, with another home folder and other ledgers.
func (s *site) at(home string, ledgers ...*ledger) *site {
	other := *s
	other.home = home
	other.store = filepath.Join(home, "loam.db")
	other.ledgers = ledgers
	return &other
}

// command returns this program in a role, with nothing of the user's own in its environment.
func (s *site) command(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Dir = s.root
	cmd.Env = []string{
		roleVariable + "=" + role, "HOME=" + s.root, "USERPROFILE=" + s.root, "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"LOAM_HOME=" + s.home, "LOAM_STORE=" + s.store, "LOAM_EMBEDDER=" + s.model, "LOAM_USER=" + admin.User, "LOAM_SCOPE=" + scope,
	}
	s.adjust(cmd)
	return cmd
}

// loam runs a command, and returns what it printed and whether it succeeded. It must neither crash nor hang.
func (s *site) loam(args ...string) (stdout, stderr string, ok bool) {
	var out, errOut strings.Builder
	cmd := s.command("loam", args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	check(cmd.Start())
	defer time.AfterFunc(hangTimeout, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	require(err == nil || cmd.ProcessState.ExitCode() == 1, "loam %s crashed or hung: %v\n%.2000s", args, err, errOut.String())
	return out.String(), errOut.String(), err == nil
}

// mustRun runs a loam command that must succeed, and returns its output.
func (s *site) mustRun(args ...string) string {
	out, errOut, ok := s.loam(args...)
	require(ok, "loam %s failed: %s%s", args, out, errOut)
	return out
}

// doctor returns what loam doctor complains of, or "" if it passes.
func (s *site) doctor() string {
	out, errOut, ok := s.loam("doctor", "--json")
	if ok {
		return ""
	}
	var k loam.Checkup
	if json.Unmarshal([]byte(out), &k) != nil || len(k.Problems) == 0 {
		return "cannot check: " + strings.TrimSpace(errOut)
	}
	var lines []string
	for _, p := range k.Problems {
		lines = append(lines, p.Check+": "+p.Detail)
	}
	return strings.Join(lines, "\n")
}

// requireMatch requires a message to match a pattern. Patterns should cover both the cause and the
// remedy.
func requireMatch(message, pattern string) {
	require(regexp.MustCompile("(?s)"+pattern).MatchString(message), "got %q, want %q", message, pattern)
}

// audit requires that the store holds exactly what the ledgers say, and that doctor passes. If
// doctor reports an unfinished erasure, audit repairs it and returns true.
func (s *site) audit() (repaired bool) {
	check(s.reconcile(s.mustRun("export")))
	return s.passDoctor()
}

// passDoctor requires that doctor passes, or reports only an unfinished erasure, which it then repairs.
func (s *site) passDoctor() (repaired bool) {
	complaint := s.doctor()
	repaired = complaint != ""
	if repaired {
		requireMatch(complaint, `^erasure: [^\n]* a repair scrubs them$`)
		s.mustRun("doctor", "--repair")
	}
	return repaired
}

// reconcile settles each ledger against an export.
func (s *site) reconcile(export string) error {
	stored := readExport(export)
	var errs []error
	for _, l := range s.ledgers {
		errs = append(errs, l.settle(stored))
	}
	return errors.Join(errs...)
}

// open opens the store in this process as the command would, on a clock.
func (p paths) open(now func() time.Time) (_ target, closeAll func()) {
	return p.openWith(loam.Options{Now: now})
}

func (p paths) openWith(opts loam.Options) (_ target, closeAll func()) {
	cache := filepath.Join(p.home, "cache")
	model := must(local.Open(p.model, local.Options{CacheDir: filepath.Join(cache, "models"), Threads: 1}))
	opts.CacheDir, opts.Embedder, opts.EmbedOnDemand = cache, model, true
	engine := must(loam.Open(ctx, p.store, opts))
	return localTarget(engine), func() { check(errors.Join(engine.Close(), model.Close())) }
}

// populate has each writer make some writes, and then finishes the jobs' work on them. A recall would
// otherwise do as much of that as it had time for, and the next could answer differently.
func (s *site) populate(writes int) {
	w := s.startWriter()
	for _, l := range s.ledgers {
		check(l.write(writes, w.send))
	}
	w.end()
	s.mustRun("upkeep")
}

// requireAnswers requires that the store still gives some earlier answers.
func (s *site) requireAnswers(want, when string) {
	diff := cmp.Diff(want, s.answers())
	require(diff == "", "%s: the answers differ (-before +now):\n%.3000s", when, diff)
}

// answers returns what the store recalls for a few questions.
func (s *site) answers() string {
	var all bytes.Buffer
	for _, query := range []string{"deploy retry", "w0n000001x backup invoice"} {
		var answer loam.Recalled
		check(json.Unmarshal([]byte(s.mustRun("recall", "--json", query)), &answer))
		require(len(answer.Results) > 0, "nothing is recalled")
		check(json.NewEncoder(&all).Encode(answer))
	}
	return all.String()
}
