package cachefile

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// PathFor returns the path in cacheDir of a file that is made from the folder dir.
// All such files have the same name, apart from the extension.
func PathFor(cacheDir, dir, extension string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.Join(cacheDir, fmt.Sprintf("%.8x%s", sha256.Sum256([]byte(dir)), extension)), nil
}

// MadeFrom lists the files in cacheDir that were made from the folder dir.
func MadeFrom(cacheDir, dir string) ([]string, error) {
	pattern, err := PathFor("", dir, ".*")
	if err != nil {
		return nil, err
	}
	paths, err := fs.Glob(os.DirFS(cacheDir), pattern)
	for i, name := range paths {
		paths[i] = filepath.Join(cacheDir, name)
	}
	return paths, err
}

// Stamp returns a cheap hash that changes when f does. It covers samples of the content as well as
// the size and time, since container images and package stores give all their files the same time.
func Stamp(f *os.File) ([sha256.Size]byte, error) {
	info, err := f.Stat()
	if err != nil {
		return [sha256.Size]byte{}, err
	}
	const samples, sampleSize = 16, 256
	seen := make([]byte, samples*sampleSize)
	for i := range int64(samples) {
		if _, err := f.ReadAt(seen[i*sampleSize:][:sampleSize], info.Size()/samples*i); err != nil && err != io.EOF {
			return [sha256.Size]byte{}, err
		}
	}
	return sha256.Sum256(fmt.Append(seen, info.Size(), info.ModTime().UnixNano())), nil
}
