package main

import (
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// A killer runs a job again and again, and kills it at random moments, until one run ends by itself.
type killer struct {
	*site
	// reach is the latest moment at which the next run may be killed. It grows after a kill and shrinks
	// after a run that ends, so the kills fall all through a run on a machine of any speed.
	reach time.Duration
	// kills counts the runs that were killed, and finished those that were not.
	kills, finished int
}

func (s *site) newKiller() *killer { return &killer{site: s, reach: 100 * time.Millisecond} }

// wantsMore reports whether the job has yet to get its share of the plan's kills.
func (k *killer) wantsMore() bool { return k.kills < max(1, k.plan.kills/20) }

func (k *killer) nextDelay() time.Duration { return time.Duration(k.random.Int64N(int64(k.reach))) }

// record notes how a run ended.
func (k *killer) record(wasKilled bool) {
	if wasKilled {
		k.kills++
		k.reach += k.reach / 2
		require(k.reach < hangTimeout, "the job never ends")
	} else {
		k.finished++
		k.reach /= 3
		k.reach = max(k.reach, time.Millisecond)
	}
}

// runOnce runs a command and kills it, unless it ends first, in which case it must have succeeded.
func (k *killer) runOnce(cmd *exec.Cmd) (stdout string, wasKilled bool) {
	var out, errOut strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errOut
	check(cmd.Start())
	timer := time.AfterFunc(k.nextDelay(), func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	hasFired := !timer.Stop()
	// A killed process has no exit code on Unix, and 1 on Windows, where only its silence tells it from a failure.
	wasKilled = hasFired && err != nil && (cmd.ProcessState.ExitCode() == -1 || errOut.Len() == 0)
	require(err == nil || wasKilled, "%s failed: %v\n%.3000s", cmd.Args[1:], err, errOut.String())
	k.record(wasKilled)
	return out.String(), wasKilled
}

func (k *killer) tally() string {
	return fmt.Sprintf("%d kills, and %d runs that ended", k.kills, k.finished)
}
