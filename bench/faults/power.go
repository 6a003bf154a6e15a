package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/loam-memory/loam/bench/faults/internal/powercut"
)

// A recording is one run of a workload on a disk that notes every write and sync. The power is cut
// afterwards, many times: each cut rebuilds the disk from the trace, and checks what Loam makes of it.
type recording struct {
	*site
	dir   string // where the disk is mounted, and then rebuilt
	disk  *powercut.Disk
	steps []step
	// atEnd is called after the last cut.
	atEnd func()
}

// A step is one call or command. All the steps before it have been acknowledged.
type step struct {
	name string
	// start and end are the lengths of the trace when it began, and when it was acknowledged.
	start, end int
	// check panics unless the disk is as it should be after a cut during the step. It reports whether it
	// had to repair an unfinished erasure.
	check func() (repaired bool)
}

// A workload prepares the folder, calls mount, and takes its steps. It must stop what it starts.
type workload func(*recording)

// cutsPerRecording is how many cuts a trace gets before the workload is run again, with other ops.
const cutsPerRecording = 50

// powerCuts returns a scenario that gives a workload some percent of the run's cuts.
func powerCuts(percent int, work workload) func(*site) string {
	return func(s *site) string {
		var t cutTally
		for total := max(1, s.cuts*percent/100); t.cuts < total; {
			s.recordAndCut(work, min(total-t.cuts, cutsPerRecording), &t)
		}
		return fmt.Sprintf("%d cuts among %d disk operations; %d unfinished erasures named by doctor, and repaired; "+
			"with syncing turned off, %d of %d cuts failed", t.cuts, t.events, t.repairs, t.unsyncedFailures, t.unsyncedCuts)
	}
}

type cutTally struct{ cuts, events, repairs, unsyncedCuts, unsyncedFailures int }

// recordAndCut runs a workload on an empty disk, with new ledgers, and makes n cuts. The home folder is left for Loam to make.
func (s *site) recordAndCut(work workload, n int, t *cutTally) {
	r := &recording{dir: filepath.Join(s.root, "disk"), atEnd: func() {}}
	r.site = s.at(filepath.Join(r.dir, "ana", "home"), newLedger(0, s.random.Uint64()), newLedger(1, s.random.Uint64()))
	defer func() { r.atEnd() }()
	trace := r.record(work)
	for range n {
		repaired, err := r.cut(trace)
		check(err)
		if repaired {
			t.repairs++
		}
	}
	t.cuts += n
	t.events += r.disk.Events()
	tried, failed := r.cutWithoutSyncs(trace, n/5)
	t.unsyncedCuts += tried
	t.unsyncedFailures += failed
}

func (r *recording) record(work workload) (trace powercut.Trace) {
	check(os.RemoveAll(r.dir))
	check(os.Mkdir(r.dir, 0o700))
	check(runConcurrently(func() { // on a goroutine of its own, which alone has the mount
		defer func() {
			if r.disk != nil {
				trace = must(r.disk.Unmount())
			}
		}()
		work(r)
	}))
	return trace
}

// mount starts the recording. What is in the folder by then counts as synced.
func (r *recording) mount() {
	if err := keepMountsPrivate(); err != nil {
		skip(fmt.Errorf("cannot mount a file system: %w", err))
	}
	disk, err := powercut.Mount(r.dir)
	if err != nil {
		skip(fmt.Errorf("cannot mount a FUSE file system: %w", err))
	}
	r.disk = disk
}

// step does some work, during which the power may be cut.
func (r *recording) step(name string, check func() (repaired bool), work func()) {
	start := r.disk.Events()
	work()
	r.steps = append(r.steps, step{name: name, start: start, end: r.disk.Events(), check: check})
}

// run is a step that runs a loam command.
func (r *recording) run(check func() (repaired bool), args ...string) (out string) {
	r.step("loam "+args[0], check, func() { out = r.mustRun(args...) })
	return out
}

// pause is a step that does nothing, so its cuts come just after an acknowledgement.
func (r *recording) pause(check func() (repaired bool)) { r.step("a pause", check, func() {}) }

// cut picks a step, cuts the power during it, and checks the disk. Every step is as likely, however much it
// writes. A third of the cuts come just as the step before is acknowledged, when a missing sync matters most.
func (r *recording) cut(trace powercut.Trace) (repaired bool, err error) {
	i := r.random.IntN(len(r.steps))
	during := r.steps[i]
	point := during.start
	if during.end > during.start && r.random.IntN(3) > 0 {
		point += r.random.IntN(during.end - during.start)
	}
	check(trace.Cut(point, r.random, r.dir))
	if err := runConcurrently(func() { repaired = during.check() }); err != nil {
		return false, fmt.Errorf("a cut in step %d (%s), after %d of its %d disk operations: %w",
			i, during.name, point-during.start, during.end-during.start, err)
	}
	return repaired, nil
}

// cutWithoutSyncs shows that the checks can fail. It makes n cuts of the same trace with its syncs taken out,
// or as many more as it takes for one to fail.
func (r *recording) cutWithoutSyncs(trace powercut.Trace, n int) (tried, failed int) {
	const mostTries = 50
	for tried < n || failed == 0 {
		require(tried < mostTries, "%d cuts passed with syncing turned off, so the checks prove nothing", tried)
		_, err := r.cut(trace.WithoutSyncs())
		tried++
		if err != nil {
			failed++
		}
		if err != nil && r.verbose {
			fmt.Printf("with syncing turned off: %.200s\n", strings.ReplaceAll(err.Error(), "\n", " "))
		}
	}
	return tried, failed
}

// snapshot returns a copy of a site whose ledgers stay as they are now.
func (s *site) snapshot() *site {
	var ledgers []*ledger
	for _, l := range s.ledgers {
		copied := *l
		copied.erased = maps.Clone(l.erased) // its contents are replaced, and never changed
		ledgers = append(ledgers, &copied)
	}
	return s.at(s.home, ledgers...)
}

// auditAfterCut is audit, and a search of the files for what was erased: first as the cut left them, since opening
// the store could tidy them, and again once an erasure that was cut off has been finished.
func (s *site) auditAfterCut() (repaired bool) {
	if _, err := os.Stat(s.store); err != nil { // right only if no write had been acknowledged
		check(s.reconcile(""))
		s.mustRun("doctor")
		return false
	}
	s.requireNoTraces()
	repaired = s.audit()
	s.requireNoTraces()
	return repaired
}

// readFiles returns the content of each file under dir, by path. The folder need not exist.
func readFiles(dir string) map[string]string {
	files := map[string]string{}
	if _, err := os.Stat(dir); err != nil {
		return files
	}
	walk(dir, func(path string, info fs.FileInfo) {
		if !info.IsDir() {
			files[path] = string(must(os.ReadFile(path)))
		}
	})
	return files
}
