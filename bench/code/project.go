package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/loam-memory/loam/bench/internal/must"
)

// A project is two released versions of one piece of software.
type project struct {
	name     string
	language language
	old, new string
}

// The misses of the tuning projects may be read. Those of the held projects may not.
var sets = map[string][]project{
	"tuning": {
		{"github.com/prometheus/alertmanager", golang, "v0.15.0", "v0.27.0"},
		{"eslint", javascript, "4.19.1", "8.57.0"},
	},
	"held": {
		{"github.com/golangci/golangci-lint", golang, "v1.45.0", "v1.59.0"},
		{"Sphinx", python, "3.5.4", "7.2.6"},
		{"webpack", javascript, "4.46.0", "5.90.0"},
	},
}

// A language has a registry and a parser.
type language struct {
	// fetch returns a folder that holds the source of a release. It may use the empty folder scratch.
	fetch func(scratch, name, version string) string
	// parse returns what each source file under root declares, by its path. It may write to the folder scratch.
	parse func(scratch, root string) map[string]source
}

var (
	golang     = language{fetchModule, parseGo}
	python     = language{fetchSdist, parsePython}
	javascript = language{fetchPackage, parseJavaScript}
)

func fetchModule(scratch, name, version string) string {
	var module struct{ Dir string }
	must.Do(json.Unmarshal(run(scratch, "go", "mod", "download", "-json", name+"@"+version), &module))
	return module.Dir
}

func fetchSdist(scratch, name, version string) string {
	run(scratch, "python3", "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name, name+"=="+version)
	return unpack(scratch)
}

func fetchPackage(scratch, name, version string) string {
	run(scratch, "npm", "pack", "--silent", name+"@"+version)
	return unpack(scratch)
}

// unpack extracts the only archive in dir, and returns the folder of its contents.
func unpack(dir string) string {
	archive := must.Get(os.ReadDir(dir))[0].Name()
	root := newFolder(dir)
	run(dir, "tar", "-xzf", archive, "--strip-components=1", "-C", root)
	return root
}

// commitRelease makes the repository's files those of a release, in one commit.
func commitRelease(repository, release, version string) {
	for _, entry := range must.Get(os.ReadDir(repository)) {
		if entry.Name() != ".git" {
			must.Do(os.RemoveAll(filepath.Join(repository, entry.Name())))
		}
	}
	must.Do(os.CopyFS(repository, os.DirFS(release)))
	commitAll(repository, version)
}

func newRepository(scratch string) string {
	repository := newFolder(scratch)
	run(repository, "git", "init", "--quiet", "--initial-branch=main")
	run(repository, "git", "config", "gc.auto", "0")
	return repository
}

func commitAll(repository, message string) {
	run(repository, "git", "add", "--all", "--force")
	run(repository, "git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false",
		"commit", "--quiet", "--no-verify", "--message", message)
}

func filesUnder(root string) (paths []string) {
	must.Do(fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
