package describe

import (
	"strings"

	"github.com/loam-memory/loam/memory"
)

// Anchors names each thing in the code that a fact is anchored to. The anchors may be nil.
func Anchors(anchors *memory.Anchors) (names []string) {
	if anchors == nil {
		return nil
	}
	for _, a := range anchors.Items {
		if strings.HasPrefix(a.Name, a.Path) {
			names = append(names, a.Name)
		} else {
			names = append(names, a.Name+", in "+a.Path)
		}
	}
	return names
}
