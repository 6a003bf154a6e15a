package encoder

import (
	"fmt"
	"math"

	"github.com/loam-memory/loam/memory"
)

// Unusable wraps an error with the folder of the model that it is about.
func Unusable(dir string, cause error) error {
	return fmt.Errorf("cannot use the model in %s: %w", dir, cause)
}

// Damaged returns the error for a model whose files are wrong in the way described.
func Damaged(format string, args ...any) error {
	return memory.Errorf(memory.ErrInvalid, "%s; download the model again", fmt.Sprintf(format, args...))
}

// Unsupported returns the error for a model with the feature described.
func Unsupported(format string, args ...any) error {
	return memory.Errorf(memory.ErrInvalid,
		"%s is not supported; choose a BERT or ModernBERT sentence model, such as sentence-transformers/all-MiniLM-L6-v2",
		fmt.Sprintf(format, args...))
}

// Finite returns an error unless every number in a model's output is finite.
func Finite(output []float32) error {
	for _, x := range output {
		if !(math.Abs(float64(x)) <= math.MaxFloat32) {
			return memory.Errorf(memory.ErrUnavailable, "the model's output is not a number, so its weights are damaged; download it again")
		}
	}
	return nil
}
