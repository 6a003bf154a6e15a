package spool

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"testing"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestTheProducerFinishesBeforeAnythingIsRead(t *testing.T) {
	for _, size := range []int{0, 1, inMemory, 2*inMemory + 7} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		dir := t.TempDir()
		produced := make(chan struct{})
		var got bytes.Buffer
		stalled := writerFunc(func(p []byte) (int, error) {
			<-produced
			return got.Write(p)
		})
		err := Copy(stalled, dir, func(w io.Writer) error {
			defer close(produced)
			_, err := io.Copy(w, struct{ io.Reader }{bytes.NewReader(data)})
			return err
		})
		left, _ := os.ReadDir(dir)
		if err != nil || !bytes.Equal(got.Bytes(), data) || len(left) > 0 {
			t.Errorf("of %d bytes, %d arrived, and %d files are left: %v", size, got.Len(), len(left), err)
		}
	}
}

func TestAFailureOnEitherSideEndsTheOther(t *testing.T) {
	// A failure that wraps io.EOF, as that of a lost connection may, is no clean end.
	broken := errors.Join(errors.New("broken"), io.EOF)
	if err := Copy(io.Discard, t.TempDir(), func(io.Writer) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("after the producer failed, got %v", err)
	}
	gone := writerFunc(func([]byte) (int, error) { return 0, broken })
	err := Copy(gone, t.TempDir(), func(w io.Writer) error {
		for {
			if _, err := w.Write([]byte("more")); err != nil {
				return err
			}
		}
	})
	if !errors.Is(err, broken) {
		t.Errorf("after the consumer failed, got %v", err)
	}
}
