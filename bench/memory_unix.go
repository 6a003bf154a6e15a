//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"

	"github.com/loam-memory/loam/bench/internal/must"
)

func peakMemory(p *os.ProcessState) int64 { return peakIn(p.SysUsage().(*syscall.Rusage)) }

func ownPeakMemory() int64 {
	var usage syscall.Rusage
	must.Do(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return peakIn(&usage)
}

func peakIn(usage *syscall.Rusage) int64 {
	peak := int64(usage.Maxrss) //nolint:unconvert // narrower on 32-bit systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
