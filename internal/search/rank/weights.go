package rank

// One set of weights serves all data. docs/benchmarks.md shows what each signal is worth.
const (
	// BM25's saturation of repeats, and its discount for length.
	k1 = 1.2
	b  = 0.75

	faintWeight = 0.3 // of one character of an unspaced script, or a word of a relative date
	guessWeight = 0.6 // of a prefix or near spelling
	nameWeight  = 0.1 // of a speaker's name, in a turn's text

	// A cosine scores meaningWeight for each standard deviation by which it exceeds the
	// query's mean, less meaningFloor of them.
	meaningWeight = 2.5
	meaningFloor  = 0.5
	// With no word in common, a memory needs this share of the best score for meaning.
	meaningEntry = 0.3
	// A query is off the topic if its best cosine is under this share of what luck
	// would give. Then a memory needs leastCover of its words.
	luckShare  = 0.9
	leastCover = 0.4
	// Past this many memories, an identifier is a subject like any other. A name, such as
	// GitHub, is so sooner.
	fewHolders = 5
	namesakes  = 2

	// A clear match is clearMargin deviations closer than luck, where holding all of the query's
	// words is worth clearCoverWorth of them. Without a vector, it holds clearCover of the words.
	clearMargin     = 1.5
	clearCoverWorth = 2
	clearCover      = 0.5

	// The share of its score that a turn lends to the turns around it.
	lendNext     = 0.25
	lendReply    = 0.6 // to the next, when it asks a question
	lendPrevious = 0.3
	lendTwoAway  = 0.15

	// The best session adds this share of the best turn's score to each of its turns.
	sessionWeight = 0.7

	speakerBoost = 0.75
	dateBoost    = 1.5
	dateWeight   = 0.5 // of being from the very days asked about, as a term
	whenBoost    = 0.4

	contestedFactor = 0.7
	salienceBoost   = 0.25
)

// mostContext is the most by which its neighbours and session can multiply the
// score of the best turn.
const mostContext = 1 + lendReply + lendPrevious + 2*lendTwoAway + sessionWeight

// mostUnderestimate is as far as a score is likely to be above its estimate.
const mostUnderestimate = 2

// Inherited is the share of a superseded memory's score that goes to its successor.
const Inherited = 0.5

// People tell of a day for about a week afterwards.
const aftermath = 7
