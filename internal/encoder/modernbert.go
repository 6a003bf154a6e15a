package encoder

import (
	"fmt"
	"math"

	"github.com/loam-memory/loam/internal/encoder/simd"
)

// modernBERT marks positions by rotating queries and keys, normalises before each part of a layer,
// and has gated feed-forward layers. Most of its layers attend only to nearby tokens.
type modernBERT struct {
	config              modernConfig
	activate            func(x []float32)
	words               wordTable
	firstNorm, lastNorm norm
	layers              []modernLayer
}

type modernLayer struct {
	qkv, attended, up, down simd.Matrix
	qkvNorm, upNorm         norm // the first layer has no qkvNorm
	rotations               []float32
	reach                   int
}

var activations = map[string]func(x []float32){"gelu": simd.GELU, "silu": simd.SiLU}

func (c modernConfig) layOut(l *layout) network {
	h, maxTokens := c.Hidden, c.shape().maxTokens
	n := &modernBERT{
		config:    c,
		activate:  activations[c.Activation],
		firstNorm: l.unbiasedNorm("embeddings.norm", h),
		lastNorm:  l.unbiasedNorm("final_norm", h),
	}
	global := l.rotations(maxTokens, h/c.Heads, c.GlobalTheta)
	local := l.rotations(maxTokens, h/c.Heads, c.LocalTheta)
	for i := range c.Layers {
		p := fmt.Sprintf("layers.%d.", i)
		layer := modernLayer{
			qkv:       l.unbiasedMatrix(3*h, h, p+"attn.Wqkv"),
			attended:  l.unbiasedMatrix(h, h, p+"attn.Wo"),
			upNorm:    l.unbiasedNorm(p+"mlp_norm", h),
			up:        l.unbiasedMatrix(2*c.Inner, h, p+"mlp.Wi"),
			down:      l.unbiasedMatrix(h, c.Inner, p+"mlp.Wo"),
			rotations: local,
			reach:     c.Window / 2,
		}
		if i > 0 {
			layer.qkvNorm = l.unbiasedNorm(p+"attn_norm", h)
		}
		if c.isGlobal(i) {
			layer.rotations = global
			layer.reach = maxTokens
		}
		n.layers = append(n.layers, layer)
	}
	n.words = l.largeWordTable("embeddings.tok_embeddings.weight", c.Vocabulary, h)
	return n
}

// rotations lays out a row for each position, with the cosines and then the sines of the angles by
// which a head of the given size is turned there.
func (l *layout) rotations(positions, size int, theta float64) []float32 {
	table := take[float32](l, positions, size)
	if !l.writing() {
		return table
	}
	for i := range size / 2 {
		frequency := math.Pow(theta, -2*float64(i)/float64(size))
		for position := range positions {
			sin, cos := math.Sincos(float64(position) * frequency)
			table[position*size+i] = float32(cos)
			table[position*size+size/2+i] = float32(sin)
		}
	}
	return table
}

func (n *modernBERT) embed(b *batch) error {
	h := n.config.Hidden
	for i, id := range b.ids {
		if err := n.words.addTo(b.x[i*h:][:h], id); err != nil {
			return err
		}
	}
	copy(b.x, n.normalize(&b.workers[0], b.x, n.firstNorm))
	return nil
}

func (n *modernBERT) project(w *worker, layer int, qkv, x []float32, positions []int32) {
	h, l := n.config.Hidden, &n.layers[layer]
	if layer > 0 {
		x = n.normalize(w, x, l.qkvNorm)
	}
	simd.Linear(qkv, x, l.qkv, &w.linear)
	size := h / n.config.Heads
	for i, position := range positions {
		queriesAndKeys := qkv[i*3*h:][:2*h]
		simd.Rotate(queriesAndKeys, l.rotations[int(position)*size:][:size])
	}
}

func (n *modernBERT) reach(layer int) int { return n.layers[layer].reach }

func (n *modernBERT) finishLayer(w *worker, layer int, x, attended []float32) {
	l := &n.layers[layer]
	rows, width := len(x)/n.config.Hidden, n.config.Inner
	delta := resize(&w.delta, len(x))
	simd.Linear(delta, attended, l.attended, &w.linear)
	simd.Add(x, delta)

	inner, gated := resize(&w.inner, rows*2*width), resize(&w.gated, rows*width)
	simd.Linear(inner, n.normalize(w, x, l.upNorm), l.up, &w.linear)
	for i := range rows {
		input, gate := inner[2*i*width:][:width], inner[(2*i+1)*width:][:width]
		n.activate(input)
		simd.Multiply(gated[i*width:][:width], input, gate)
	}
	simd.Linear(delta, gated, l.down, &w.linear)
	simd.Add(x, delta)

	if layer == len(n.layers)-1 {
		copy(x, n.normalize(w, x, n.lastNorm))
	}
}

// normalize returns the layer normalisation of each row of x, in a buffer of w.
func (n *modernBERT) normalize(w *worker, x []float32, by norm) []float32 {
	normed := resize(&w.normed, len(x))
	clear(normed)
	simd.AddNorm(normed, x, by.gain, by.bias, n.config.Epsilon)
	return normed
}
