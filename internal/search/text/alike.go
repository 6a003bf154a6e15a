package text

// Alike reports whether two texts have enough words in common to be about the
// same thing: a third of the words of both, or most of those of the shorter.
func Alike(a, b string) bool {
	x, y := contentSet(a), contentSet(b)
	shared := 0
	for term := range x {
		if y[term] {
			shared++
		}
	}
	return shared > 0 && 6*shared >= len(x)+len(y) || shared > 1 && 5*shared >= 3*min(len(x), len(y))
}

func contentSet(s string) map[string]bool {
	set := map[string]bool{}
	for _, t := range Terms(s) {
		if t.Class == Content {
			set[t.Text] = true
		}
	}
	return set
}
