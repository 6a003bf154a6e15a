package llm

import (
	"context"
	"errors"
	"strconv"
)

// Embeddings returns a vector for each text, in order and all of one length, from one request.
func (c *Client) Embeddings(ctx context.Context, texts []string) ([][]float32, error) {
	request := struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{c.opts.Model, texts}
	var answer struct {
		Data []struct {
			Index     int
			Embedding []finite
		}
	}
	if err := c.post(ctx, "embeddings", request, &answer); err != nil {
		return nil, err
	}
	if len(answer.Data) != len(texts) {
		return nil, c.unavailable("sent %d vectors for %d texts; check the URL and the model", len(answer.Data), len(texts))
	}
	vectors := make([][]float32, len(texts))
	for _, item := range answer.Data {
		switch {
		case item.Index < 0 || item.Index >= len(texts) || vectors[item.Index] != nil:
			return nil, c.unavailable("sent vectors whose indexes do not match the texts; try a batch size of 1")
		case len(item.Embedding) == 0 || len(item.Embedding) != len(answer.Data[0].Embedding):
			return nil, c.unavailable("sent vectors that are empty or differ in length; check the model")
		}
		vectors[item.Index] = make([]float32, len(item.Embedding))
		for i, x := range item.Embedding {
			vectors[item.Index][i] = float32(x)
		}
	}
	return vectors, nil
}

var errNotFinite = errors.New("not a finite number")

// A finite is a float32 that cannot be decoded from null. Some services write NaN as null,
// which a plain float32 would read as 0.
type finite float32

func (f *finite) UnmarshalJSON(data []byte) error {
	x, err := strconv.ParseFloat(string(data), 32)
	if err != nil {
		return errNotFinite
	}
	*f = finite(x)
	return nil
}
