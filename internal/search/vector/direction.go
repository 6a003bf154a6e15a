package vector

import "slices"

// A Direction is the sum of some rows, each of unit length: what their texts have in common.
type Direction struct {
	sum []float32
	// Rows is how many have been added.
	Rows int
}

// Add adds one of a table's rows, unless it differs in width from those added before.
func (d *Direction) Add(t *Table, row int) {
	values, scale := t.row(row), t.Rows[row].Scale
	if d.sum == nil {
		d.sum = make([]float32, len(values))
	}
	if len(values) != len(d.sum) {
		return
	}
	for i, x := range values {
		d.sum[i] += float32(x) * scale
	}
	d.Rows++
}

// Without returns the part of q that lies along none of the directions.
func (q *Query) Without(directions ...Direction) *Query {
	v := make([]float32, len(q.values))
	for i, x := range q.values {
		v[i] = float32(x)
	}
	var axes [][]float32 // at right angles to one another
	for _, d := range directions {
		if len(d.sum) != len(v) {
			continue
		}
		axis := slices.Clone(d.sum)
		for _, earlier := range axes {
			removeAlong(axis, earlier)
		}
		if norm(axis) > 0.01*norm(d.sum) { // or else it only repeats the earlier ones
			removeAlong(v, axis)
			axes = append(axes, axis)
		}
	}
	return NewQuery(v)
}

// removeAlong subtracts from v its part along an axis.
func removeAlong(v, axis []float32) {
	share := float32(Cosine(v, axis) * norm(v) * inverse(norm(axis)))
	for i := range v {
		v[i] -= share * axis[i]
	}
}
