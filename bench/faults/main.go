// Command faults tries to make Loam lose data: it kills writers, fills the disk, damages
// files and holds a server under load. See docs/faults.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/loam-memory/loam/internal/cli"
)

// A plan holds the settings of a run.
type plan struct {
	seed         uint64
	kills, flips int
	cuts         int // of the power
	soak         time.Duration
	// clients is how many clients send each costly request at once. Unless largest is set, only the
	// small requests are sent.
	clients int
	largest bool
	verbose bool
}

// A scenario is one test. Its run function returns a summary of what it saw, and panics on a fault.
type scenario struct {
	name string
	run  func(*site) string
}

var scenarios = []scenario{
	{"kill/sqlite", killOnSQLite}, {"kill/postgres", killOnPostgres},
	{"kill/upkeep", killUpkeep}, {"kill/page", killPageImport},
	{"kill/folder", killFolderSync}, {"kill/server", killServerSync}, {"network", cutNetwork},
	{"power/writes", powerCuts(25, writesUntilCut)}, {"power/erasure", powerCuts(20, erasuresUntilCut)},
	{"power/migration", powerCuts(20, migrationUntilCut)}, {"power/backup", powerCuts(15, backupsUntilCut)},
	{"power/folder", powerCuts(10, folderSyncUntilCut)}, {"power/server", powerCuts(10, serverSyncUntilCut)},
	{"disk/full", fullDisk}, {"disk/read-only", readOnlyFolder},
	{"damage/index", damagedIndex}, {"damage/packed", damagedPackedModel},
	{"damage/weights", damagedWeights}, {"damage/database", damagedDatabase},
	{"restore", restoreUnderAServer}, {"clock", clockGoesBack}, {"soak", soak}, {"limits", limits},
}

func main() {
	runSubprocessRole()
	p := plan{largest: true}
	flag.Uint64Var(&p.seed, "seed", 1, "of the writes and the damage; when a kill lands is up to the system too")
	flag.IntVar(&p.kills, "kills", 2000, "writers to kill on SQLite; the other kills and cuts are in proportion")
	flag.IntVar(&p.cuts, "cuts", 1000, "power cuts, shared among the power scenarios")
	flag.IntVar(&p.flips, "flips", 1000, "bits to flip in the database, one at a time; other files get a fiftieth as many")
	flag.DurationVar(&p.soak, "soak", 5*time.Minute, "how long to hold a server under load")
	flag.IntVar(&p.clients, "clients", 16, "clients that send each costly request at once")
	flag.BoolVar(&p.verbose, "v", false, "print the time, peak memory and answers of each costly request")
	only := flag.String("run", "", "a regular expression for the scenarios to run")
	flag.Parse()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		fmt.Fprintln(os.Stderr, "faults: -run:", err)
		os.Exit(2)
	}
	status := 0
	for _, s := range scenarios {
		if !chosen.MatchString(s.name) {
			continue
		}
		began, verdict := time.Now(), "ok"
		seen, err := p.try(s)
		if errors.Is(err, errors.ErrUnsupported) {
			verdict, seen = "skip", err.Error()
		} else if err != nil {
			verdict, seen = "FAIL", err.Error()
			status = 1
		}
		fmt.Printf("%-4s %-15s %4.0fs  %s\n", verdict, s.name, time.Since(began).Seconds(), seen)
	}
	os.Exit(status)
}

// roleVariable tells a copy of this program to act as the loam command, a server, a writer or an upkeep.
// Running copies of itself means that nothing else has to be built.
const roleVariable = "LOAM_FAULTS_ROLE"

func runSubprocessRole() {
	switch os.Getenv(roleVariable) {
	case "server": // it must not outlive the run, however that ends
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(1)
		}()
		fallthrough
	case "loam":
		os.Exit(cli.Main())
	case "writer":
		os.Exit(runWriter())
	case "upkeep":
		runUpkeep()
		os.Exit(0)
	}
}

// try runs a scenario in a folder of its own.
func (p plan) try(s scenario) (seen string, err error) {
	err = runConcurrently(func() {
		root := must(os.MkdirTemp("", "loam-faults-"))
		defer os.RemoveAll(root)
		seen = s.run(newSite(p, root, rand.New(rand.NewPCG(p.seed, 0))))
	})
	return seen, err
}

// runConcurrently runs each job on a goroutine, and returns the errors that they panic with.
func runConcurrently(jobs ...func()) error {
	errs := make([]error, len(jobs))
	var wg sync.WaitGroup
	for i, job := range jobs {
		wg.Go(func() {
			defer func() {
				r := recover()
				_, bug := r.(runtime.Error)
				errs[i], _ = r.(error)
				if bug || r != nil && errs[i] == nil {
					panic(r)
				}
			}()
			job()
		})
	}
	wg.Wait()
	return errors.Join(errs...)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func require(ok bool, format string, args ...any) {
	if !ok {
		panic(fmt.Errorf(format, args...))
	}
}

func skip(reason any) { panic(fmt.Errorf("%w: %v", errors.ErrUnsupported, reason)) }
