package index

import "iter"

const chunkSize = 128

// readAhead runs seq on a goroutine of its own, a few chunks ahead of the loop over
// it. Reading records takes about as long as indexing them, so this halves a rebuild.
// The goroutine has ended by the time the loop has.
func readAhead[T any](seq iter.Seq2[T, error]) iter.Seq2[T, error] {
	type item struct {
		value T
		err   error
	}
	return func(yield func(T, error) bool) {
		chunks, stop := make(chan []item, 2), make(chan struct{})
		go func() {
			defer close(chunks)
			var chunk []item
			for value, err := range seq {
				chunk = append(chunk, item{value, err})
				if len(chunk) < chunkSize {
					continue
				}
				select {
				case chunks <- chunk:
					chunk = make([]item, 0, chunkSize)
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
