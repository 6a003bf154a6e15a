package bert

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

// A header starts a packed model, and is followed by the parts of a [layout]. Numbers are in the
// machine's byte order, so on a machine with the other order the version does not match. Nothing
// else depends on the processor.
type header struct {
	Checksum uint32 // CRC-32C of all that follows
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

func checksum(packed []byte) uint32 {
	return crc32.Checksum(packed[4:], crc32.MakeTable(crc32.Castagnoli))
}

// loadWeights maps the packed copy in cacheDir if it is intact and up to date, and otherwise makes
// one. An intact copy is used even if the file that it was made from is gone.
func (m *Model) loadWeights(dir, cacheDir string) error {
	measure := layout{size: headerSize}
	measure.weights(m.config)
	want := header{Version: formatVersion, Config: sha256.Sum256(fmt.Append(nil, m.config))}

	var source *io.SectionReader
	f, err := os.Open(filepath.Join(dir, weightsName))
	if err == nil {
		defer f.Close()
		source, want.Stamp, err = stamp(f)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	var path string
	if cacheDir != "" {
		if dir, err = filepath.Abs(dir); err != nil {
			return err
		}
		path = filepath.Join(cacheDir, fmt.Sprintf("%.8x.packed", sha256.Sum256([]byte(dir))))
		m.mapped, m.header = mapPacked(path, measure.size)
		if h := m.header; h.Config == want.Config && (source == nil || h.Stamp == want.Stamp) {
			m.weights = (&layout{data: m.mapped, size: headerSize}).weights(m.config)
			return nil
		}
		if err := m.unmap(); err != nil {
			return err
		}
	}
	if source == nil {
		return Damaged("there is no %s, nor a sound packed copy of it", weightsName)
	}
	m.header = want
	packed, err := m.pack(source, measure.size)
	if err == nil && path != "" {
		// Without a cache the model still works, and only opens more slowly.
		_ = cachefile.Write(path, packed)
	}
	return err
}

// stamp returns a reader for f, and a cheap hash that changes when f does. It covers samples of the
// content as well as the size and time, since container images and package stores give all their
// files the same time.
func stamp(f *os.File) (*io.SectionReader, digest, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, digest{}, err
	}
	const samples, sampleSize = 16, 256
	seen := make([]byte, samples*sampleSize)
	for i := range int64(samples) {
		if _, err := f.ReadAt(seen[i*sampleSize:][:sampleSize], info.Size()/samples*i); err != nil && err != io.EOF {
			return nil, digest{}, err
		}
	}
	return io.NewSectionReader(f, 0, info.Size()), sha256.Sum256(fmt.Append(seen, info.Size(), info.ModTime().UnixNano())), nil
}

// mapPacked maps a packed model. The header is zero unless the file is intact. The caller must
// unmap the data in either case.
func mapPacked(path string, size int64) (mmap.MMap, header) {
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
	if err != nil || int64(len(data)) != size || h.Version != formatVersion || h.Checksum != checksum(data) {
		return data, header{}
	}
	return data, h
}

func (m *Model) unmap() error {
	if m.mapped == nil {
		return nil
	}
	return m.mapped.Unmap()
}

// pack sets the weights from source, completes the header, and returns the bytes of both.
func (m *Model) pack(source *io.SectionReader, size int64) ([]byte, error) {
	t, err := readTensors(source)
	if err != nil {
		return nil, err
	}
	// Packing at most doubles the size of a value. This check keeps a wrong config from exhausting memory.
	if size > 2*source.Size() {
		return nil, Damaged("%s is too short for the model that config.json describes", weightsName)
	}
	l := layout{data: make([]byte, size), source: t, size: headerSize}
	m.weights = l.weights(m.config)
	if l.err != nil {
		return nil, l.err
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, source); err != nil {
		return nil, err
	}
	m.header.Source = digest(hash.Sum(nil))
	if _, err := binary.Encode(l.data, binary.NativeEndian, m.header); err != nil {
		return nil, err
	}
	binary.NativeEndian.PutUint32(l.data, checksum(l.data))
	return l.data, nil
}
