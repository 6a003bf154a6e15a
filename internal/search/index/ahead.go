package index

import "iter"

// A chunk that is read ahead ends at this many items, or this many bytes of text.
const (
	chunkSize  = 128
	chunkBytes = 64 << 10
)

// readAhead runs seq on a goroutine of its own, a few chunks ahead of the loop over
// it. So a rebuild can read records, analyze them and index them all at once.
// The goroutine has ended by the time the loop has.
func readAhead[T any](seq iter.Seq2[T, error], textOf func(T) string) iter.Seq2[T, error] {
	type item struct {
		value T
		err   error
	}
	return func(yield func(T, error) bool) {
		chunks, stop := make(chan []item, 2), make(chan struct{})
		go func() {
			defer close(chunks)
			var chunk []item
			var bytes int
			for value, err := range seq {
				chunk = append(chunk, item{value, err})
				if err == nil {
					bytes += len(textOf(value))
				}
				if len(chunk) < chunkSize && bytes < chunkBytes {
					continue
				}
				select {
				case chunks <- chunk:
					chunk = make([]item, 0, chunkSize)
					bytes = 0
				case <-stop:
					return
				}
			}
			chunks <- chunk
		}()
		defer func() {
			close(stop)
			for range chunks {
			}
		}()
		for chunk := range chunks {
			for _, it := range chunk {
				if !yield(it.value, it.err) {
					return
				}
			}
		}
	}
}
