//go:build !unix

package main

import "os"

// peakMemory is not measured here, and is reported as 0.
func peakMemory(*os.ProcessState) int64 { return 0 }

func ownPeakMemory() int64 { return 0 }
