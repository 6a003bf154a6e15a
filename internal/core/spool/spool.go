// Package spool lets a producer finish at its own pace, however slowly its output is read.
package spool

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"sync"
)

// inMemory is how many bytes are held in memory. The rest go to a file.
const inMemory = 4 << 20

// Copy runs produce, and copies what it writes to w meanwhile. A write by produce never waits
// for w, and fails once w has failed.
//
// Long output passes through a temporary file in dir, or in the system's folder if dir is empty.
// It is encrypted with a key that is never stored, so a crash leaves no readable text behind.
func Copy(w io.Writer, dir string, produce func(io.Writer) error) error {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	iv := make([]byte, aes.BlockSize) // a key is used once, so this need not vary

	b := &buffer{dir: dir}
	b.changed.L = &b.mu
	var producing sync.WaitGroup
	producing.Go(func() {
		b.finish(produce(cipher.StreamWriter{S: cipher.NewCTR(block, iv), W: b}))
	})
	_, err = io.Copy(w, cipher.StreamReader{S: cipher.NewCTR(block, iv), R: b})
	b.finish(err)
	producing.Wait()
	b.discard()
	return err
}

// A buffer is a pipe whose writer never waits.
type buffer struct {
	dir string

	mu            sync.Mutex
	changed       sync.Cond
	head          []byte   // the first bytes
	tail          *os.File // those after them, if any
	written, read int64
	ended         bool
	failure       error // why, unless it was a clean end
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failure != nil {
		return 0, b.failure
	}
	if b.tail == nil && len(b.head)+len(p) <= inMemory {
		b.head = append(b.head, p...)
	} else if err := b.writeTail(p); err != nil {
		return 0, fmt.Errorf("cannot write a temporary file: %w", err)
	}
	b.written += int64(len(p))
	b.changed.Broadcast()
	return len(p), nil
}

func (b *buffer) writeTail(p []byte) error {
	if b.tail == nil {
		if b.dir != "" {
			if err := os.MkdirAll(b.dir, 0o700); err != nil {
				return err
			}
		}
		f, err := os.CreateTemp(b.dir, "loam-*.spool")
		if err != nil {
			return err
		}
		b.tail = f
		_ = os.Remove(f.Name()) // so that a crash leaves nothing; Windows refuses, until discard
	}
	_, err := b.tail.WriteAt(p, b.written-int64(len(b.head)))
	return err
}

func (b *buffer) Read(p []byte) (n int, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.read == b.written && !b.ended {
		b.changed.Wait()
	}
	head := int64(len(b.head))
	switch {
	case b.failure != nil:
		return 0, fmt.Errorf("%w", b.failure) // wrapped, so that not even io.EOF passes for a clean end
	case b.read == b.written:
		return 0, io.EOF
	case b.read < head:
		n = copy(p, b.head[b.read:])
	default:
		n, err = b.tail.ReadAt(p[:min(int64(len(p)), b.written-b.read)], b.read-head)
	}
	b.read += int64(n)
	return n, err
}

// finish ends the pipe, unless it has ended already. A nil error is a clean end.
func (b *buffer) finish(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.ended {
		b.ended, b.failure = true, err
	}
	b.changed.Broadcast()
}

func (b *buffer) discard() {
	if b.tail != nil {
		_ = b.tail.Close()
		_ = os.Remove(b.tail.Name())
	}
}
