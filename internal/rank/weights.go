package rank

// One set of weights serves all data. docs/benchmarks.md shows what each signal is worth.
var (
	// BM25's saturation of repeats, and its discount for length.
	k1 float32 = 0.9
	b  float32 = 0.6

	fragmentWeight float32 = 0.3 // of one character of an unspaced script
	guessWeight    float32 = 0.6 // of a prefix or near spelling
	nameWeight     float32 = 0.1 // of a speaker's name, in a turn's text

	// The share of its score that a turn lends to the turns around it.
	lendNext     float32 = 0.3
	lendReply    float32 = 0.5 // to the next, when it asks a question
	lendPrevious float32 = 0.2
	lendTwoAway  float32 = 0.15

	// The best session adds this share of the best turn's score to each of its turns.
	sessionWeight float32 = 0.4
	sessionK1     float32 = 1.2
	sessionB      float32 = 0.6

	speakerBoost float32 = 0.6
	dateBoost    float32 = 1.0
	dateWeight   float32 = 0.2 // of being from the very days asked about, as a term
	whenBoost    float32 = 0.4

	// A fact has no neighbours or session to lend to it, and is what a reader
	// wants first, so it gains by how much of the query it covers.
	factBoost float32 = 4

	contestedFactor float32 = 0.7
	salienceBoost   float32 = 0.25
)

// People tell of a day for about a week afterwards.
const aftermath = 7
