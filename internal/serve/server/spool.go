package server

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
)

// spoolMemoryBytes is how much of a spool is kept in memory. It is what a connection may hold in headers anyway.
const spoolMemoryBytes = maxHeaderBytes

// A spool holds a body as it arrives, or an answer until its client has read it, so that a request
// needs no place while it waits for its client. Its start is in memory, and the rest in a temporary file.
// It is written first, and then read once.
type spool struct {
	disk   *spoolDisk
	tenant string
	// interrupt ends the request's wait for its client. The disk calls it when it drops the spool.
	interrupt func()

	size int
	head bytes.Buffer
	tail *scratchFile
}

// Write adds all of data, or none. After an error, what was written before can still be read,
// unless the disk has dropped the spool.
func (s *spool) Write(data []byte) (int, error) {
	fitsInMemory := s.size+len(data) <= spoolMemoryBytes
	if fitsInMemory || !s.disk.isWritable {
		s.head.Write(data)
	} else if err := s.writeTail(data); err != nil {
		return 0, err
	}
	s.size += len(data)
	return len(data), nil
}

func (s *spool) writeTail(data []byte) error {
	if s.tail == nil {
		file, err := newScratchFile()
		if err != nil {
			return err
		}
		s.tail = file
		s.disk.add(s)
	}
	s.disk.charge(s, len(data))
	return s.tail.write(data)
}

// reader returns all that was written.
func (s *spool) reader() io.Reader {
	if s.tail == nil {
		return &s.head
	}
	return io.MultiReader(&s.head, s.tail.reader(s.size-s.head.Len()))
}

// close frees the spool's file, and reports whether the disk had dropped it already.
func (s *spool) close() (wasDropped bool) {
	return s.tail != nil && !s.disk.remove(s)
}

// A scratchFile is a temporary file that only this process can read. It is encrypted with a key
// that is never stored, so that no text of a memory outlives its erasure in the disk's free blocks.
type scratchFile struct {
	file      *os.File
	unlinked  bool
	encrypted io.Writer
	decrypter cipher.Stream
}

func newScratchFile() (*scratchFile, error) {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "loam-spool-*")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file: %w", err)
	}
	counter := make([]byte, aes.BlockSize) // it may start at zero, since the key is used once
	return &scratchFile{
		file:      file,
		unlinked:  os.Remove(file.Name()) == nil, // so that a killed server leaves nothing; Windows refuses
		encrypted: cipher.StreamWriter{S: cipher.NewCTR(block, counter), W: file},
		decrypter: cipher.NewCTR(block, counter),
	}, nil
}

// write goes in pieces, because the cipher makes a copy of what it is given.
func (f *scratchFile) write(data []byte) error {
	const pieceBytes = 256 << 10
	for piece := range slices.Chunk(data, pieceBytes) {
		if _, err := f.encrypted.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (f *scratchFile) reader(size int) io.Reader {
	return cipher.StreamReader{S: f.decrypter, R: io.NewSectionReader(f.file, 0, int64(size))}
}

// delete may be called while another goroutine reads or writes, which then fails.
func (f *scratchFile) delete() {
	_ = f.file.Close() // its contents are no longer wanted
	if !f.unlinked {
		_ = os.Remove(f.file.Name())
	}
}
