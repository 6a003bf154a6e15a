package encoder

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"github.com/loam-memory/loam/internal/cachefile"
)

// packed is the origin of a model's weights.
type packed struct {
	header header
	path   string    // in the cache, or empty if there is none
	mapped mmap.MMap // nil if the weights are on the heap
}

// A header starts a packed model, and is followed by the parts of a [layout]. Numbers are in the
// machine's byte order, so on a machine with the other order the version does not match. Nothing
// else depends on the processor.
type header struct {
	Checksum uint32 // CRC-32C of all that follows, up to the unchecked part of the layout
	Version  uint32
	Config   digest // of the settings
	Stamp    digest // of the weights file's size, time and samples; see stamp
	Source   digest // of all of the weights file
}

type digest = [sha256.Size]byte

const (
	formatVersion = 2
	headerSize    = 128
)

// checksum is that of a packed model, whose first four bytes hold it.
func checksum(data []byte) uint32 { return updateCRC(0, data[4:]) }

func updateCRC(crc uint32, data []byte) uint32 {
	return crc32.Update(crc, crc32.MakeTable(crc32.Castagnoli), data)
}

// load maps the packed copy in cacheDir if it is intact and up to date, and otherwise makes
// one. An intact copy is used even if the file that it was made from is gone.
func (p *packed) load(arch architecture, dir, cacheDir string) (network, error) {
	measure := layout{size: headerSize}
	arch.layOut(&measure)
	want := header{Version: formatVersion, Config: sha256.Sum256(fmt.Append(nil, arch))}

	var source *io.SectionReader
	f, err := os.Open(filepath.Join(dir, weightsName))
	if err == nil {
		defer f.Close()
		source, want.Stamp, err = stamp(f)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	if cacheDir != "" {
		if p.path, err = cachefile.PathFor(cacheDir, dir, ".packed"); err != nil {
			return nil, err
		}
		p.mapped, p.header = mapPacked(p.path, measure)
		if h := p.header; h.Config == want.Config && (source == nil || h.Stamp == want.Stamp) {
			return arch.layOut(&layout{data: p.mapped, size: headerSize}), nil
		}
		if err := p.unmap(); err != nil {
			return nil, err
		}
	}
	if source == nil {
		return nil, Damaged("there is no %s, nor a sound packed copy of it", weightsName)
	}
	p.header = want
	n, data, err := p.pack(arch, source, measure.size)
	if err == nil && p.path != "" {
		// Without a cache the model still works, and only opens more slowly.
		_ = cachefile.Write(p.path, data)
	}
	return n, err
}

// stamp returns a reader for f, and its [cachefile.Stamp].
func stamp(f *os.File) (*io.SectionReader, digest, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, digest{}, err
	}
	hash, err := cachefile.Stamp(f)
	return io.NewSectionReader(f, 0, info.Size()), hash, err
}

// mapPacked maps a packed model. The header is zero unless the file is intact. The caller must
// unmap the data in either case.
func mapPacked(path string, measured layout) (mmap.MMap, header) {
	f, err := os.Open(path)
	if err != nil {
		return nil, header{}
	}
	defer f.Close()
	data, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, header{}
	}
	var h header
	_, err = binary.Decode(data, binary.NativeEndian, &h)
	if err != nil || int64(len(data)) != measured.size || h.Version != formatVersion {
		return data, header{}
	}
	if h.Checksum != checksum(data[:measured.size-measured.unchecked]) {
		return data, header{}
	}
	return data, h
}

// discard removes the copy in the cache, so that the next load makes a new one.
func (p *packed) discard() {
	if p.path != "" {
		// If it stays, its damage is found and reported again.
		_ = os.Remove(p.path)
	}
}

func (p *packed) unmap() error {
	if p.mapped == nil {
		return nil
	}
	return p.mapped.Unmap()
}

// pack reads the weights from source and completes the header. It also returns the bytes of both.
func (p *packed) pack(arch architecture, source *io.SectionReader, size int64) (network, []byte, error) {
	t, err := readTensors(source)
	if err != nil {
		return nil, nil, err
	}
	// Packing at most doubles the size of a value. This check keeps a wrong config from exhausting memory.
	if size > 2*source.Size() {
		return nil, nil, Damaged("%s is too short for the model that config.json describes", weightsName)
	}
	l := layout{data: make([]byte, size), source: t, size: headerSize}
	n := arch.layOut(&l)
	if l.err != nil {
		return nil, nil, l.err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, source); err != nil {
		return nil, nil, err
	}
	p.header.Source = digest(hash.Sum(nil))
	if _, err := binary.Encode(l.data, binary.NativeEndian, p.header); err != nil {
		return nil, nil, err
	}
	binary.NativeEndian.PutUint32(l.data, checksum(l.data[:size-l.unchecked]))
	return n, l.data, nil
}
