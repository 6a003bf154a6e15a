package encoder

import (
	"fmt"
	"math"

	"github.com/loam-memory/loam/internal/encoder/berttest"
)

// reference is the tiny model, computed in float64 from the definition of BERT.
type reference map[string]berttest.Tensor

func (r reference) at(name string, i int) float64 { return float64(r[name].Values[i]) }

func (r reference) linear(name string, x []float64) []float64 {
	weight, bias := r[name+".weight"].Values, r[name+".bias"].Values
	y := make([]float64, len(bias))
	for i := range y {
		y[i] = float64(bias[i])
		for j, v := range x {
			y[i] += v * float64(weight[i*len(x)+j])
		}
	}
	return y
}

func (r reference) addNorm(name string, a, b []float64) []float64 {
	var mean, variance float64
	for i := range a {
		mean += (a[i] + b[i]) / berttest.Hidden
	}
	for i := range a {
		variance += (a[i] + b[i] - mean) * (a[i] + b[i] - mean) / berttest.Hidden
	}
	y := make([]float64, len(a))
	for i := range a {
		y[i] = (a[i]+b[i]-mean)/math.Sqrt(variance+1e-12)*r.at(name+".LayerNorm.weight", i) + r.at(name+".LayerNorm.bias", i)
	}
	return y
}

func (r reference) states(ids []int32, firstLen int) [][]float64 {
	const h, size = berttest.Hidden, berttest.Hidden / berttest.Heads
	var x [][]float64
	for t, id := range ids {
		kind := 0
		if t >= firstLen {
			kind = 1
		}
		word, place := make([]float64, h), make([]float64, h)
		for i := range h {
			word[i] = r.at("embeddings.word_embeddings.weight", int(id)*h+i)
			place[i] = r.at("embeddings.position_embeddings.weight", t*h+i) + r.at("embeddings.token_type_embeddings.weight", kind*h+i)
		}
		x = append(x, r.addNorm("embeddings", word, place))
	}
	for layer := range berttest.Layers {
		p := fmt.Sprintf("encoder.layer.%d.", layer)
		var keys, values [][]float64
		for _, row := range x {
			keys, values = append(keys, r.linear(p+"attention.self.key", row)), append(values, r.linear(p+"attention.self.value", row))
		}
		for t, row := range x {
			query, attended := r.linear(p+"attention.self.query", row), make([]float64, h)
			for head := 0; head < h; head += size {
				var total float64
				for u := range x {
					var score float64
					for i := head; i < head+size; i++ {
						score += query[i] * keys[u][i]
					}
					weight := math.Exp(score / math.Sqrt(size))
					total += weight
					for i := head; i < head+size; i++ {
						attended[i] += weight * values[u][i]
					}
				}
				for i := head; i < head+size; i++ {
					attended[i] /= total
				}
			}
			row = r.addNorm(p+"attention.output", row, r.linear(p+"attention.output.dense", attended))
			inner := r.linear(p+"intermediate.dense", row)
			for i, v := range inner {
				inner[i] = v * (1 + math.Erf(v/math.Sqrt2)) / 2
			}
			x[t] = r.addNorm(p+"output", row, r.linear(p+"output.dense", inner))
		}
	}
	return x
}
