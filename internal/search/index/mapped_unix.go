//go:build unix

package index

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const canMap = true

const readWrite = unix.PROT_READ | unix.PROT_WRITE

func (m *mappings) add(fd int, size int64, protection, flags int) ([]byte, error) {
	region, err := unix.Mmap(fd, 0, int(size), protection, flags)
	if err == nil {
		*m.regions = append(*m.regions, region)
	}
	return region, err
}

// mapFile maps a file twice. Writes to data stay in this process, and show neither in the file nor in pristine.
func (m *mappings) mapFile(f *os.File, size int64) (data, pristine []byte, err error) {
	if data, err = m.add(int(f.Fd()), size, readWrite, unix.MAP_PRIVATE); err != nil {
		return nil, nil, err
	}
	pristine, err = m.add(int(f.Fd()), size, unix.PROT_READ, unix.MAP_PRIVATE)
	return data, pristine, err
}

// reserve returns size zero bytes, which take no memory until they are written.
func (m *mappings) reserve(size int64) []byte {
	region, err := m.add(-1, size, readWrite, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return allocate(size)
	}
	return region
}

// overlay maps a file, from offset on, over as much of the start of to as it can, and returns how much that is. That
// is how the rows in many files come to be one slice. It maps nothing over memory that is not from reserve.
func (m *mappings) overlay(to []byte, f *os.File, offset int64) (int, error) {
	n := len(to) / largestPage * largestPage
	if n == 0 || !m.holds(to) {
		return 0, nil
	}
	_, err := unix.MmapPtr(int(f.Fd()), offset, unsafe.Pointer(&to[0]), uintptr(n), readWrite, unix.MAP_PRIVATE|unix.MAP_FIXED)
	return n, err
}

func (m *mappings) holds(b []byte) bool {
	for _, region := range *m.regions {
		if uintptr(unsafe.Pointer(&b[0]))-uintptr(unsafe.Pointer(&region[0])) < uintptr(len(region)) {
			return true
		}
	}
	return false
}

// release takes the pages of a read-only mapping out of the process's resident memory. They can still be read.
func release(region []byte) {
	_ = unix.Madvise(region, unix.MADV_DONTNEED) // it is only advice
}

func unmap(regions [][]byte) {
	for _, region := range regions {
		_ = unix.Munmap(region) // it fails only for what is not mapped
	}
}
