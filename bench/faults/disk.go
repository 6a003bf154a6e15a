package main

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// fullDisk has a writer run out of room at several points, and go on once there is more.
func fullDisk(s *site) string {
	if runtime.GOOS == "windows" {
		skip("Windows has no tmpfs or limit on a file's size")
	}
	const plenty = 64 << 20
	resize, err := mountSmallDisk(s.home, plenty)
	how := "ENOSPC on a tmpfs"
	leaveFree := func(room int) { resize(min(s.bytesUsed()+room, plenty)) }
	if err == nil {
		defer unmount(s.home)
	} else {
		how = "RLIMIT_FSIZE"
		leaveFree = func(room int) {
			s.adjust = func(cmd *exec.Cmd) {
				cmd.Args = slices.Concat([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, 1+room/512), "sh"}, cmd.Args)
				cmd.Path = "/bin/sh"
			}
		}
	}
	const advice = `(full disk; free some space|check that its disk has free space)`
	s.populate(10)
	rounds := 1 + s.kills/100
	for round := range rounds {
		leaveFree(s.random.IntN(1 << 20))
		w := s.startWriter()
		err := s.ledgers[round%len(s.ledgers)].write(math.MaxInt, w.send)
		w.end()
		requireMatch(err.Error(), advice)
		if complaint := s.doctor(); complaint != "" {
			requireMatch(complaint, advice+"|^erasure: ")
		}
		leaveFree(plenty)
		s.audit()
	}

	leaveFree(48 << 10)
	_, refusal, _ := s.loam("backup", filepath.Join(s.home, "backup.db"))
	requireMatch(refusal, "cannot write a backup in .*; free some space")
	require(len(must(filepath.Glob(filepath.Join(s.home, "backup.db*")))) == 0, "a failed backup has left a file")
	leaveFree(plenty)
	s.audit()
	return fmt.Sprintf("%s, %d times and for a backup; each refusal gave the remedy; %s", how, rounds, s.tally())
}

func (s *site) bytesUsed() (n int) {
	page := os.Getpagesize()
	walk(s.home, func(_ string, info fs.FileInfo) {
		if !info.IsDir() {
			n += (int(info.Size()) + page - 1) / page * page
		}
	})
	return n
}

func walk(dir string, visit func(string, fs.FileInfo)) {
	check(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}

const nobody = 65534

func readOnlyFolder(s *site) string {
	if runtime.GOOS == "windows" {
		skip("Windows has no Unix modes")
	}
	s.populate(10)
	want := s.answers()
	if os.Geteuid() == 0 {
		s.adjust = runAsNobody
		walk(s.root, func(path string, _ fs.FileInfo) { check(os.Chown(path, nobody, nobody)) })
		if err := s.command("loam", "version").Run(); err != nil {
			skip(fmt.Sprint("root ignores modes, and cannot run as nobody here: ", err))
		}
	}
	setMode := func(dir string, mode fs.FileMode) {
		walk(dir, func(path string, _ fs.FileInfo) { check(os.Chmod(path, mode)) })
	}
	defer setMode(s.home, 0o700)

	cache := filepath.Join(s.home, "cache")
	check(os.RemoveAll(filepath.Join(cache, "models")))
	setMode(cache, 0o500)
	s.requireAnswers(want, "with a read-only cache")
	s.audit()

	const advice = "cannot be written; check the permissions of the file and its folder"
	setMode(s.home, 0o500)
	_, refusal, _ := s.loam("remember", "refused")
	requireMatch(refusal, advice)
	requireMatch(s.doctor(), advice)
	setMode(s.home, 0o700)
	s.audit()
	return "a read-only cache changed no answer; a read-only store was refused, with the remedy, and left whole"
}
