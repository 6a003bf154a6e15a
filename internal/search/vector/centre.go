package vector

import "slices"

// A Centre is the direction that all of a model's vectors have in common. It says nothing about a text,
// and in some models it is so large that unrelated texts have a cosine of over 0.7. With it removed,
// their cosine is about 0 in every model, so one set of thresholds serves them all.
type Centre []float32

// CentreOf returns the mean of some vectors, each scaled to unit length. There must be at least one.
func CentreOf(vectors [][]float32) Centre {
	centre := make(Centre, len(vectors[0]))
	for _, v := range vectors {
		share := float32(inverse(norm(v))) / float32(len(vectors))
		for i, x := range v {
			centre[i] += x * share
		}
	}
	return centre
}

// Remove scales v to unit length and subtracts the centre, in place. It does nothing if they differ in length.
func (c Centre) Remove(v []float32) {
	if len(c) != len(v) {
		return
	}
	scale := float32(inverse(norm(v)))
	for i := range v {
		v[i] = v[i]*scale - c[i]
	}
}

// A Source says which stored vectors a [Table] is to hold. The zero Source asks for none.
type Source struct {
	// Name is stored with each vector. It includes the number of dimensions, since a server can be
	// given another model under the same name.
	Name string `json:"name"`
	// Centre is removed from each vector as it is read. The store keeps them as the model made them.
	Centre Centre `json:"centre"`
}

// Equal reports whether two sources give the same vectors.
func (s Source) Equal(other Source) bool {
	return s.Name == other.Name && slices.Equal(s.Centre, other.Centre)
}
