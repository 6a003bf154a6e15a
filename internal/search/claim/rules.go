package claim

import "slices"

// A rule is a clause, read as an instruction. "Never use gofumpt" forbids the thing "gofumpt".
type rule struct {
	forbids, requires bool
	// thing is the words after those that open the clause, and after a verb such as "use".
	thing []word
}

// rules reads each clause of the claim that names a thing. Some may neither forbid nor require it.
func (c *Claim) rules() (rules []rule) {
	var r rule
	for i, w := range c.words {
		switch {
		case len(r.thing) > 0:
			r.thing = append(r.thing, w)
		case w.cues&negation != 0:
			r.forbids = true
		case w.cues&(newRule|directive|using) != 0:
			r.requires = true
		case !slices.Contains(ruleOpeners, w.lower):
			r.thing = []word{w}
		}
		endsClause := w.pauses || i == len(c.words)-1 || c.words[i+1].cues&reason != 0
		if endsClause && len(r.thing) > 0 {
			r.requires = r.requires && !r.forbids
			rules = append(rules, r)
			r = rule{}
		}
	}
	return rules
}

// forbidsWhatIsRequired reports whether a claim opens by forbidding a rare thing outright, which another requires.
// "Never use gofumpt" does so to "Run gofumpt before committing", but "Never use gofumpt on generated code" does not.
func (c *Claim) forbidsWhatIsRequired(other *Claim, rarity Rarity) bool {
	own := c.rules()
	if len(own) == 0 || !own[0].forbids {
		return false
	}
	forbidden := contentStems(own[0].thing)
	if !slices.ContainsFunc(forbidden, func(stem string) bool { return rarity(stem) >= leastRarity }) {
		return false
	}
	return slices.ContainsFunc(other.rules(), func(r rule) bool { return r.requires && r.names(forbidden) })
}

// names reports whether some stems open the rule's thing, or its means, as in "Always format with gofumpt".
func (r rule) names(stems []string) bool {
	for i, w := range r.thing {
		if w.cues&(negation|change) != 0 { // as in "Use pnpm rather than building with npm"
			return false
		}
		if i > 0 && r.thing[i-1].lower != "with" && r.thing[i-1].lower != "using" {
			continue
		}
		if rest := contentStems(r.thing[i:]); len(rest) >= len(stems) && slices.Equal(rest[:len(stems)], stems) {
			return true
		}
	}
	return false
}

// giveOppositeRules reports whether either claim forbids what the other requires.
func giveOppositeRules(a, b *Claim, rarity Rarity) bool {
	if underOtherHeadings(a, b) {
		return false
	}
	return a.sentence.forbidsWhatIsRequired(b.sentence, rarity) || b.sentence.forbidsWhatIsRequired(a.sentence, rarity)
}

func contentStems(words []word) (stems []string) {
	for _, w := range words {
		if w.role != filler {
			stems = append(stems, w.stem)
		}
	}
	return stems
}
