package encoder

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/loam-memory/loam/internal/encoder/berttest"
	"github.com/loam-memory/loam/memory"
)

// modernReference is the tiny model, computed in float64 from the definition of ModernBERT.
type modernReference struct {
	tensors  map[string]berttest.Tensor
	activate func(float64) float64
}

func (r modernReference) linear(name string, x []float64) []float64 {
	weight := r.tensors[name+".weight"].Values
	y := make([]float64, len(weight)/len(x))
	for i, w := range weight {
		y[i/len(x)] += float64(w) * x[i%len(x)]
	}
	return y
}

func (r modernReference) norm(name string, x []float64) []float64 {
	var mean, variance float64
	for _, v := range x {
		mean += v / berttest.Hidden
	}
	for _, v := range x {
		variance += (v - mean) * (v - mean) / berttest.Hidden
	}
	y := make([]float64, len(x))
	for i, gain := range r.tensors[name+".weight"].Values {
		y[i] = (x[i] - mean) / math.Sqrt(variance+1e-5) * float64(gain)
	}
	return y
}

// attend returns what token t gathers from the others. A score depends on how far apart two tokens are.
func (modernReference) attend(qkv [][]float64, t, reach int, theta float64) []float64 {
	const h, size = berttest.Hidden, berttest.Hidden / berttest.Heads
	attended := make([]float64, h)
	for head := 0; head < h; head += size {
		var total float64
		for u := max(t-reach, 0); u <= min(t+reach, len(qkv)-1); u++ {
			query, key, value := qkv[t][head:], qkv[u][h+head:], qkv[u][2*h+head:]
			var score float64
			for i := range size / 2 {
				turn := cmplx.Rect(1, float64(t-u)/math.Pow(theta, 2*float64(i)/size))
				score += real(complex(query[i], query[size/2+i]) * complex(key[i], -key[size/2+i]) * turn)
			}
			weight := math.Exp(score / math.Sqrt(size))
			total += weight
			for i := range size {
				attended[head+i] += weight * value[i]
			}
		}
		for i := range size {
			attended[head+i] /= total
		}
	}
	return attended
}

func (r modernReference) states(ids []int32) [][]float64 {
	var x [][]float64
	for _, id := range ids {
		word := make([]float64, berttest.Hidden)
		for i := range word {
			word[i] = float64(r.tensors["embeddings.tok_embeddings.weight"].Values[int(id)*berttest.Hidden+i])
		}
		x = append(x, r.norm("embeddings.norm", word))
	}
	for layer := range berttest.ModernLayers {
		p := fmt.Sprintf("layers.%d.", layer)
		reach, theta := len(ids), float64(berttest.GlobalTheta)
		if layer == 1 {
			reach, theta = berttest.Reach, berttest.LocalTheta
		}
		var qkv [][]float64
		for _, row := range x {
			if layer > 0 {
				row = r.norm(p+"attn_norm", row)
			}
			qkv = append(qkv, r.linear(p+"attn.Wqkv", row))
		}
		for t, row := range x {
			for i, v := range r.linear(p+"attn.Wo", r.attend(qkv, t, reach, theta)) {
				row[i] += v
			}
			inner := r.linear(p+"mlp.Wi", r.norm(p+"mlp_norm", row))
			for i, gate := range inner[berttest.Inner:] {
				inner[i] = r.activate(inner[i]) * gate
			}
			for i, v := range r.linear(p+"mlp.Wo", inner[:berttest.Inner]) {
				row[i] += v
			}
		}
	}
	for t, row := range x {
		x[t] = r.norm("final_norm", row)
	}
	return x
}

func TestModernStatesMatchReference(t *testing.T) {
	for name, activate := range map[string]func(float64) float64{
		"gelu": func(v float64) float64 { return v * (1 + math.Erf(v/math.Sqrt2)) / 2 },
		"silu": func(v float64) float64 { return v / (1 + math.Exp(-v)) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := tinyModern(t)
			edit(t, filepath.Join(dir, "config.json"), replace("gelu", name))
			m, r := open(t, dir, "", 0), modernReference{berttest.ModernTensors(), activate}
			for _, text := range texts {
				text = text[:min(len(text), 100)]
				checkStates(t, m, text, r.states(m.tokenizer.Encode(text, m.MaxTokens())))
			}
		})
	}
}

func TestBothFormsOfModernConfigGiveTheSameStates(t *testing.T) {
	dir := tinyModern(t)
	want := encode(t, open(t, dir, "", 0), texts...)
	edit(t, filepath.Join(dir, "config.json"), replace(`"global_attn_every_n_layers": 2`,
		`"layer_types": ["full_attention", "sliding_attention", "full_attention"]`))
	edit(t, filepath.Join(dir, "config.json"), replace(`"global_rope_theta": 5000, "local_rope_theta": 50`,
		`"rope_parameters": {"full_attention": {"rope_type": "default", "rope_theta": 5000}, "sliding_attention": {"rope_theta": 50}}`))
	if !slices.Equal(encode(t, open(t, dir, "", 0), texts...), want) {
		t.Error("the states differ")
	}
}

func TestOpenNamesWhatIsWrongWithAModernConfig(t *testing.T) {
	const bias = `"mlp_bias": false`
	for _, c := range []struct{ old, with, want string }{
		{`"gelu"`, `"relu"`, `hidden_activation "relu" is not supported`},
		{bias, `"mlp_bias": true`, "with biases is not supported"},
		{bias, `"rope_parameters": {"full_attention": {"rope_type": "yarn"}}`, `rope_type "yarn" is not supported`},
		{bias, `"layer_types": ["chunked_attention"]`, `"chunked_attention" is not supported`},
		{bias, `"layer_types": []`, "0 layer_types for 3 layers"},
		{`n_layers": 2`, `n_layers": 0`, "out of range"},
		{`attention": 20`, `attention": 1`, "out of range"},
		{`hidden_layers": 3`, `hidden_layers": 4`, "lacks layers.3."},
	} {
		dir := tinyModern(t)
		edit(t, filepath.Join(dir, "config.json"), replace(c.old, c.with))
		if _, err := Open(dir, "", 0); !errors.Is(err, memory.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestDamagedWordIsReportedWhenUsedAndThenRepacked(t *testing.T) {
	dir, cache := tinyModern(t), t.TempDir()
	sound := open(t, dir, cache, 0)
	values, _ := sound.network.(*modernBERT).words.word('z')
	damaged := slices.Clone(values)
	damaged[7]++
	edit(t, sound.packed.path, replace(string(asBytes(values)), string(asBytes(damaged))))

	m := open(t, dir, cache, 0)
	if m.packed.mapped == nil || !slices.Equal(encode(t, m, "abc"), encode(t, sound, "abc")) {
		t.Fatal("the sound words of the copy are not used")
	}
	err := m.Encode(t.Context(), []string{"xyz"}, 100, AllTokens, func(int, []float32, int) { t.Error("got states") })
	if !errors.Is(err, memory.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	check(t, m.Close())
	if _, err := os.Stat(sound.packed.path); err == nil {
		t.Error("the damaged copy is still there")
	}
	if !slices.Equal(encode(t, open(t, dir, cache, 0), "xyz"), encode(t, sound, "xyz")) {
		t.Error("the states changed")
	}
}
