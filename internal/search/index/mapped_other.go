//go:build !unix

package index

import (
	"errors"
	"os"
)

// Windows cannot delete a file that any process has mapped, and an erasure must. So files are read instead.
const canMap = false

func (*mappings) mapFile(*os.File, int64) (data, pristine []byte, err error) {
	return nil, nil, errors.ErrUnsupported
}

func (*mappings) reserve(size int64) []byte { return allocate(size) }

func (*mappings) overlay([]byte, *os.File, int64) (int, error) { return 0, nil }

func release([]byte) {}

func unmap([][]byte) {}
