package claim

// A model turns signals into log-odds.
type model struct {
	bias    float64
	weights signals
}

func (m *model) score(s signals) float64 {
	score := m.bias
	for i, weight := range m.weights {
		score += weight * s[i]
	}
	return score
}

// The weights are a logistic regression on model-written pairs, each placed among the other facts of its
// scope. After changing a signal or a weight, compare the figures of bench/updates on its tuning set.
var (
	byMeaning = model{bias: -7.3, weights: signals{
		closeness:      3.5,
		lead:           14.7,
		oneWord:        -0.4,
		sameSubject:    0.3,
		sameFrame:      0.4,
		wordsOfChange:  1.1,
		reversal:       0.9,
		otherValue:     1.4,
		otherName:      0.7,
		oneQuantity:    -0.7,
		otherSubject:   -0.8,
		twoSwaps:       -1.6,
		otherQualifier: -1.6,
		eachSaysMore:   -2.3,
		additive:       -5.2,
		notExclusive:   -7.5,
		twoEvents:      -7.5,
		length:         1.6,
		verbosity:      -5.1,
	}}
	byWords = model{bias: -8.2, weights: signals{
		overlap:        2.8,
		lead:           12.0,
		sameSubject:    1.0,
		sameFrame:      2.0,
		wordsOfChange:  1.4,
		reversal:       1.0,
		otherValue:     1.4,
		otherName:      0.4,
		oneQuantity:    -1.1,
		otherSubject:   -1.8,
		twoSwaps:       -2.9,
		otherQualifier: -1.1,
		eachSaysMore:   -1.8,
		additive:       -7.9,
		notExclusive:   -7.3,
		twoEvents:      -7.5,
		length:         1.8,
		verbosity:      -4.8,
	}}
)

const (
	// The scores from which a pair is taken for an update, and for two facts on one topic.
	replacesAt  = -0.2
	sameTopicAt = -3.5
	// repeatCloseness is the least closeness of two claims that say the same in other words.
	repeatCloseness = 0.8

	// leastRarity is the rarity from which a thing that two rules name is taken for the same thing.
	leastRarity = 0.5

	// Even in a small store, a fact's nearest neighbour is about this like it by chance.
	usualCloseness = 0.3
	usualOverlap   = 0.1
	// A lead counts up to mostLead, either way.
	mostLead = 0.2
	// Two neighbours are twins if they overlap this much, and are within twinMargin in likeness.
	twinOverlap = 0.5
	twinMargin  = 0.05
	// usualTerms is about how many terms two facts of one sentence each have between them.
	usualTerms = 16
)
