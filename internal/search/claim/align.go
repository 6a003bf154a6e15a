package claim

import "slices"

// A swap is a place where two claims, lined up word by word, each say something that the other does not.
type swap struct {
	older, newer []word
	// opens says that no shared content word comes before it.
	opens bool
	// qualifies says that a shared content word follows it, as "port" follows "admin" and "metrics".
	qualifies bool
	// described says that it follows a shared word which describes it, as "mode" follows "dark".
	described bool
	// identifies says that it is a number which names the subject, as in "ticket 12 is closed".
	identifies bool
}

// isValue reports whether the swap is of one quantity for another.
func (s swap) isValue() bool {
	return hasRole(s.older, quantity) && hasRole(s.newer, quantity) && !s.identifies
}

// isName reports whether the swap is of one name for another.
func (s swap) isName() bool { return hasRole(s.older, name) && hasRole(s.newer, name) }

// An alignment is two claims' main clauses, lined up on the longest run of words that they have in the same order.
type alignment struct {
	swaps []swap
	// frame is the share of the shorter claim's words that line up.
	frame float64
}

func align(older, newer *Claim) alignment {
	a, b := older.head, newer.head
	if len(a) == 0 || len(b) == 0 {
		return alignment{}
	}
	// common[i][j] is how many words of a[i:] and b[j:] line up.
	common := make([][]uint8, len(a)+1)
	for i := range common {
		common[i] = make([]uint8, len(b)+1)
	}
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if a[i].stem == b[j].stem {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}

	result := alignment{frame: float64(common[0][0]) / float64(min(len(a), len(b)))}
	opens := true
	fromA, fromB := 0, 0
	// closeGap ends the gap that runs up to a[i] and b[j].
	closeGap := func(i, j int) {
		s := swap{older: lackedBy(newer, a[fromA:i]), newer: lackedBy(older, b[fromB:j]), opens: opens}
		s.qualifies = i < len(a) && a[i].role != filler
		s.described = fromA > 1 && a[fromA-1].role == ordinary && a[fromA-2].cues&(liking|determiner) != 0
		afterFirstNoun := fromA == 1 && a[0].role == ordinary || fromA == 2 && a[0].cues&determiner != 0 && a[1].role == ordinary
		s.identifies = afterFirstNoun && i == fromA+1 && i < len(a) && a[fromA].role == quantity && a[i].role != quantity
		if len(s.older) > 0 && len(s.newer) > 0 {
			result.swaps = append(result.swaps, s)
		}
		fromA, fromB = i+1, j+1
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].stem == b[j].stem:
			closeGap(i, j)
			opens = opens && a[i].role == filler
			i++
			j++
		case common[i+1][j] >= common[i][j+1]:
			i++
		default:
			j++
		}
	}
	closeGap(len(a), len(b))
	return result
}
