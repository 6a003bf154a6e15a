package text

import (
	"strings"
	"sync"
)

// stopWords are the function words: articles, pronouns, auxiliaries, prepositions and conjunctions.
const stopWords = `
	a an the this that these those some any each every all both either neither such other another same own
	i me my mine myself we us our ours ourselves you your yours yourself yourselves
	he him his himself she her hers herself it its itself they them their theirs themselves
	what which who whom whose when where why how there here
	am is are was were be been being have has had having do does did doing done
	will would shall should can could may might must cannot
	isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't won't wouldn't shouldn't can't couldn't
	of in on at by for with about against between into onto through throughout during before after above below
	to from up down out off over under across along among around as upon within toward towards
	and or but nor if then than so because while until although though whether
	not no only very too also just again once ever more most much many few please`

var stopSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(stopWords) {
		set[w] = true
	}
	return set
})

func isStopWord(folded string) bool { return stopSet()[folded] }

// irregular lists the irregular forms that a stemmer cannot reduce to their base. It leaves out
// forms that are just as often another word, such as left, bit, rose and ground.
const irregular = `
	become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
	choose:chose,chosen come:came deal:dealt dig:dug draw:drew,drawn drink:drank,drunk drive:drove,driven
	eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown
	forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown
	hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt lend:lent
	lose:lost make:made mean:meant meet:met override:overrode,overridden pay:paid rebuild:rebuilt
	rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
	show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood steal:stole,stolen
	swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown
	understand:understood wake:woke,woken wear:wore,worn win:won write:wrote,written
	child:children foot:feet index:indices man:men mouse:mice person:people tooth:teeth woman:women`

var baseForms = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for entry := range strings.FieldsSeq(irregular) {
		base, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			bases[form] = base
		}
	}
	return bases
})

func baseForm(folded string) string {
	if base, ok := baseForms()[folded]; ok {
		return base
	}
	return folded
}
