package rank

// One set of weights serves all data. docs/benchmarks.md shows what each signal is worth.
const (
	// BM25's saturation of repeats, and its discount for length.
	k1 = 1.2
	b  = 0.75

	faintWeight = 0.3 // the weight of one character of an unspaced script, or of a word in a relative date
	guessWeight = 0.6 // the weight of a term found by prefix or by spelling correction
	nameWeight  = 0.1 // the weight of a speaker's name when it appears in a turn's text

	// A cosine starts to score at meaningFloor standard deviations above the query's mean cosine. It
	// scores meaningWeight for each further standard deviation.
	meaningWeight = 2.5
	meaningFloor  = 0.5
	// speakerMeaningFloor replaces meaningFloor if the query names a speaker.
	speakerMeaningFloor = -1
	// With no word in common, a memory needs this share of the best score for meaning.
	meaningEntry = 0.3
	// A query is off topic if its best cosine exceeds the model's chance level by less than luckShare
	// of what luck alone would give. A memory then matches only if it contains leastCover of the
	// query's words, by weight.
	luckShare  = 0.9
	leastCover = 0.4
	// Among a few memories the best cosine varies much, so luck is reckoned on at least this many.
	leastLuckDraws = 64
	// A term counts as an identifier only if at most rareTermDocs memories contain it. For a name, such
	// as GitHub, the limit is rareNameDocs.
	rareTermDocs = 5
	rareNameDocs = 2

	// A clear match has a cosine that is some standard deviations above the best that chance would give.
	// Containing all of the query's words counts as clearCoverWorth standard deviations.
	clearFactMargin  = 3.0
	fewFactsMargin   = 1.5 // replaces clearFactMargin where there are too few facts to have topics
	clearTurnMargin  = 3.6
	nearbyTurnMargin = 1.5 // if some turn is a clear match: for facts, and for the rest of its conversation
	clearCoverWorth  = 2
	// A memory without a vector is a clear match if it contains this share of the query's words.
	clearFactCover      = 0.4
	clearTurnCover      = 0.5
	factBesideTurnCover = 0.2 // replaces clearFactCover if some turn is a clear match
	// The closest topicFacts facts are clear matches if their mean cosine reaches that best, once vaguenessCost
	// of the query's closeness to all facts is taken off. Any that is over topicReach standard deviations
	// behind the closest is left out.
	topicFacts    = 5
	vaguenessCost = 0.7
	topicReach    = 2.5

	// The best mostLeadingFacts facts go ahead of every turn, unless a turn's cosine is turnLead standard
	// deviations above theirs. Containing all of the query's words counts as leadCoverWorth of those.
	// Without vectors, the turn must contain turnCoverLead more of the query's words.
	mostLeadingFacts = 3
	turnLead         = 3.0
	leadCoverWorth   = 4
	turnCoverLead    = 0.15
	// learnedShare is how much of its score for words and meaning a learned fact keeps.
	learnedShare = 0.7

	// The share of its score that a turn lends to the turns around it.
	lendNext     = 0.25
	lendReply    = 0.6 // replaces lendNext when the turn asks a question
	lendPrevious = 0.3
	lendTwoAway  = 0.15

	// The best session adds this share of the best turn's score to each of its turns.
	sessionWeight = 0.7

	speakerBoost = 0.75
	dateBoost    = 1.5
	dateWeight   = 0.5 // the weight of being from the query's dates, relative to an equally rare term
	whenBoost    = 0.4

	contestedFactor = 0.7
	// A fact that has ended, or has not begun, ranks below an equal match that holds now.
	outsideDatesFactor = 0.5
	salienceBoost      = 0.25
)

// mostContext is the largest factor by which neighbours and session can multiply the best turn's score.
const mostContext = 1 + lendReply + lendPrevious + 2*lendTwoAway + sessionWeight

// mostUnderestimate is the largest likely ratio of a doc's full score to its estimate.
const mostUnderestimate = 2

// Inherited is the share of a superseded memory's score that goes to its successor.
const Inherited = 0.5

// graceDays is how many days after a date a memory still counts as being about it. People talk
// about a day for about a week afterwards.
const graceDays = 7
