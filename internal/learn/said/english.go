package said

import (
	"regexp"
	"strings"
	"sync"
)

// The word lists that the forms are made of. A form names one as {name}.
var wordLists = map[string]string{
	"adverb": `also|still|only|just|now|actually|really|usually|generally|mostly|mainly|normally|always|never|no longer|recently|finally|
		absolutely|much|strongly|rather|very|severely|badly|slightly|mildly|quite|completely|totally|strictly|fully|partly|both|all|do`,
	"command": `use|give|write|put|keep|leave|make|add|run|ask|tell|show|call|answer|reply|respond|include|explain|suggest|send|start|end|
		open|check|update|name|mention|list|skip|avoid|prefer|stick|wrap|format|sign|squash|rebase|bump|regenerate|convert|quote|
		link|tag|address|treat|assume|remind|warn|be|let|dont|do not|always|never|only|just`,
	"condition": `vegan|vegetarian|pescatarian|pescetarian|teetotal|sober|kosher|halal|allergic|intolerant|diabetic|coeliac|celiac|
		asthmatic|epileptic|an?emic|deaf|blind|colou?r.?blind|hard of hearing|dyslexic|autistic|claustrophobic|left.handed|
		(?:gluten|dairy).free|pregnant|married|divorced|widowed|engaged|retired|self.employed|muslim|jewish|catholic|hindu|buddhist|
		in a wheelchair|on a [\w-]+ diet`,
	"illness": `diabetes|asthma|arthritis|adhd|autism|dyslexia|dementia|alzheimers|parkinsons|epilepsy|ibs|eczema|migraines|insomnia|
		tinnitus|anxiety|blood pressure|cholesterol|disease|syndrome|allergy|allergies|intolerance|phobia|fear of`,
	"relative": `wife|husband|partner|spouse|fiancee?|girlfriend|boyfriend|ex|son|daughter|kids?|children|baby|twins|mother|father|
		mum|mom|dad|parents|sister|brother|grand\w+|aunt|uncle|niece|nephew|\w+.in.laws?|dogs?|cats?|puppy|kitten|terrier|spaniel|labrador|collie|flatmates?|roommates?`,
	"belonging": `name|surname|birthday|anniversary|pronouns|time ?zone|address|age|job|role|title|employer|manager|boss|salary|income|rent|
		budget|scholarship|pension|shifts|hours|day off|commute|diet|favou?rite \w+|first language|native language|mother tongue|degree|major|
		house|home|flat|apartment|kitchen|garden|oven|car|bike|phone|laptop|machine|workstation|editor|shell|os|browser|keyboard|
		handle|username|email|size|rate|doctor|goal`,
	"day":    `(?:mon|tues|wednes|thurs|fri|satur|sun|week)?days?|morning|evening|night|week|weekend|month|year|summer|winter`,
	"number": `\d+|one|two|three|four|five|six`,
	"it":     `it|that|this|these|those|them|him|her|they|he|she|its|thats|theyre|there|theres`,
	"always": `from now on|from here on|going forward|in (?:the )?future|henceforth|as a rule|by default|in general|permanently`,
}

// A grammar is the forms that the package matches. Unless a form says otherwise, it is matched against
// a clause as [simplify] gives it.
type grammar struct {
	// These are matched against the message as it was typed.
	fromClient, openingTag, fenced, longQuotation, machineLine *regexp.Regexp
	introducesPaste, introducesOwn, opensDocument              *regexp.Regexp
	bullet, sentenceEnd, abbreviation, clauseEnd               *regexp.Regexp
	opensIdly, opensRequest, opensCorrection                   *regexp.Regexp

	question, tagQuestion, supposes, aboutNow, leansOnContext, qualifies, task, plainOpening *regexp.Regexp
	instruction, noInstruction, standingCase, command, order, generally, fromNowOn           *regexp.Regexp
	alsoForbids, reassures                                                                   *regexp.Regexp
	personal, passing, aboutOwn, aboutTheUser                                                *regexp.Regexp
	teamFact, teamTask, correction, noRequest                                                *regexp.Regexp
}

// anyOf compiles a form from its alternatives. A line break in one, with the tabs after it, is only layout.
func anyOf(alternatives ...string) *regexp.Regexp {
	pattern := strings.Join(alternatives, "|")
	for name, words := range wordLists {
		pattern = strings.ReplaceAll(pattern, "{"+name+"}", "(?:"+words+")")
	}
	return regexp.MustCompile(strings.NewReplacer("\n", "", "\t", "").Replace(pattern))
}

var forms = sync.OnceValue(func() *grammar {
	g := new(grammar)
	g.addLayout()
	g.addOpenings()
	g.addContext()
	g.addInstructions()
	g.addPersonal()
	g.addTeamFacts()
	return g
})

func (g *grammar) addLayout() {
	g.fromClient = anyOf(`^\s*(?:This session is being continued|Caveat: |\[Request interrupted|\[SYSTEM|Stop hook feedback|
		Base directory for this skill|# AGENTS\.md|# Context from my IDE)`)
	g.openingTag = anyOf(`(?m)^\s*<([a-zA-Z][\w-]*)(?: [^>\n]*)?>`)
	g.fenced = anyOf("(?s)```.*?(?:```|$)", `(?s)~~~.*?(?:~~~|$)`, `(?s)""".*?(?:"""|$)`)
	g.longQuotation = anyOf(`\B"(?:[^"\s]+\s+){3,}[^"]*"`, `“(?:[^”\s]+\s+){3,}[^”]*”`, `«[^»]{20,}»`)
	g.introducesPaste = anyOf(
		`(?i)\b(?:wrote|writes|said|says|sent|replied|reads|posted|asked|texted|emailed|told me|got|pasting|pasted|below|following|
			heres|here's|here is|here it is|issue|ticket|readme|docs|comment|review|email|mail|message|letter|text|draft|bio|post|article|
			notes|log|logs|error|output|trace|report|thread|translate|proofread|rewrite|summari[sz]e|reply to|polish|from \w+)\b[^.:?!]{0,50}:(?:\s|$)`,
		`\b(?:pretend|role.?play|in character|lets play|let's play|you are now|act as|you be \w+|i['’]?ll be the)\b`,
		`\b(?:this|these|it)\b[^\n.]{0,40}\?\s*\n`,
	)
	g.introducesOwn = anyOf(`(?i)\b(?:remember|keep in mind|rules?|about me|myself|prefer\w*|things|{always}|for future reference)\b`)
	g.opensDocument = anyOf(`^(?:#{1,4} |---|From: |Subject: |Dear |(?:Hi|Hello|Hey) [A-Z]\w+,\s*$|On .* wrote:|Traceback|diff -+git)`)
	g.machineLine = anyOf(
		`^(?:\t|  |>|\$ |//|/\*|\* @|#|[+|{}\[<]|\d{4}-\d\d-\d\d|\d\d?:\d\d)`,
		`^(?i:error|warning|warn|info|debug|fatal|panic|note|help|hint|fail|failed|npm err|todo)\b\S*[:!]`,
		`^(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL)\b`,
		`^[\w./-]+:\d+`,
		`[{};]\s*$`,
	)
	g.bullet = anyOf(`^(?:[-*•]|\d+[.)])\s+`)
	g.sentenceEnd = anyOf(`[.!?]+(?:[\s.!]+|$)`)
	g.abbreviation = anyOf(`(?i)\b(?:e\.g|i\.e|vs|etc|mr|mrs|ms|dr|st|approx)\.$`)
	g.clauseEnd = anyOf(`(?:[,;:]| -| –| ?—)\s+`, `(?i)\s+((?:so|but|because|since|and (?:now )?(?:i|we|my|also|please|always|never|from now)|
		and (?:can|could|what|how|this|today))\b)`)
}

func (g *grammar) addOpenings() {
	g.opensIdly = anyOf(`^(?i:ok|okay|oh|ah|hm+|um|er|ugh|well|so|but|and|also|plus|then|now|right|yes|yeah|yep|sure|great|good|fine|thanks|thank you|
		hey|hi|hello|btw|by the way|anyway|please|pls|kindly|honestly|in fact|seriously|just so you know|for context|fyi|heads up|
		important|reminder|one more thing|because|since|as you know|personally|sorry|lol|again)(?:[\s.!]+|$)`)
	g.opensRequest = anyOf(
		`^(?i:(?:(?:can|could|would) (?:you|u) |i want you to |i need you to |just )?(?:please )?(?:remember|note|memori[sz]e|save this|
			(?:keep|bear)(?: it)? in mind|do(?:n['’]?t| not)(?: let me)? forget|make a note(?: somewhere)?|(?:jot|write|note) this down)
			(?: of)?(?: that| this)?(?: for (?:me|later(?: sessions)?|next time|the future))?)(?:[\s.!]+|$)`,
		`^(?i:for (?:future reference|the record|your (?:records|notes)|next time|the future)|(?:new |house )?rule)(?:[\s.!]+|$)`,
	)
	g.opensCorrection = anyOf(
		`^(?i:(?:god |certainly )?(?:no+|nope|nah|not)|wrong|incorrect|not quite|not true|correction|change of plans?|update)[\s.!]*$`,
		`^(?i:actually|(?:no |nope )?(?:that['’]?s|that is|you['’]?re|you are) (?:wrong|incorrect|outdated|out of date|not (?:right|true|correct)))
			(?:[\s.!]+|$)`,
		`^(?i:nope|nah)\s+`,
	)
	g.plainOpening = anyOf(`^(?:{command}|{adverb}|i|im|ive|id|we|weve|my|our|the|a|an|from|in|for|when|whenever|every|no|you|stop|going|all)$`)
}

func (g *grammar) addContext() {
	g.question = anyOf(
		`^(?:what|whats|which|who|whos|where|wheres|why|how|hows|when (?:is|are|do|does|did|was|will|should|can)|is|isnt|are|arent|am|was|were|
			does|doesnt|did|didnt|can|cant|could|couldnt|would|wouldnt|should|shouldnt|shall|will|any(?: \w+)? (?:ideas?|tips|suggestions?))\b`,
		`^(?:do|dont|have|has) (?:you|i|we|they)\b`,
	)
	g.tagQuestion = anyOf(`^(?:(?:that )?right|correct|no|yes|yeah|true|remember|(?:is|isnt|dont|do|arent) (?:it|we|i))$`)
	g.supposes = anyOf(`^(?:if (?:i|we|my)|suppose|supposing|imagine|say|lets say|assume (?:i|we)|hypothetically|maybe|perhaps|i wish|unless)\b`,
		`\b(?:said|says|told me|thinks|claims|wrote)$`)
	g.aboutNow = anyOf(
		`\b(?:today|tonight|tomorrow|tmrw|yesterday|right now|just now|for now|for the moment|at the moment|atm|yet|later|this once|
			for once|just kidding|jk|lately|(?:this|last|next) (?:time|one|{day}|afternoon|pr|branch|commit|task|ticket|session|trip|change|file))\b`,
		`\b(?:in|for) (?:a|an|{number}|a few) (?:sec|second|min|minute|hour|bit|while)s?$`,
	)
	g.leansOnContext = anyOf(
		`^{it}\b`,
		`^(?:(?:{always}|{adverb}|i|we|you|dont|do not|ever|would|should|must|stop) )*\w+ (?:it|that|this|them|those|these|him|her)
			(?: (?:again|way|like that|one|ones|so much|here|there|up|{always}))*$`,
	)
	g.qualifies = anyOf(`^(?:{always}$|(?:for|with|in|on|when|whenever|before|after) .|if (?:you|a|an|theres|something|anything)\b)`)
	g.task = anyOf(`^(?:{command}|fix|help|find|plan|try|go|see|revert|change|swap|do|look|get|take|pick|draft|recommend|i need|i want|lets|{it}|i could|
		im (?:not sure|wondering|worried)|i wonder)\b`)
}

func (g *grammar) addInstructions() {
	g.instruction = anyOf(
		`^(?:you (?:should|must|need to|have to|can) |(?:i want|i need|id like|i would like) you to |make sure (?:you|to) |be sure to |to )?
			(?:always|never|only ever|(?:dont|do not) ever) \w`,
		`^(?:{always}) \S+ .`,
		`.\b(?:from now on|from here on|going forward|in future)\b`,
		`^(?:{command}|stop) .*\b(?:in the future|by default|as a rule|every time|each time|at all times|ever again|any ?more$|
			(?:in|for|across) (?:all|every|any|anything) \w+|everywhere)\b`,
		`^(?:dont|do not|no|use|avoid|prefer) .*\b(?:in|for) (?:(?:this|our) (?:repo|repository|codebase|project|team)|any\w*|your \w+s)\b`,
		`^(?:we|i) always (?:want|use|prefer)\b`,
		`^we (?:always|never|only ever) \w+ .`,
		`\b(?:must|should|has to|have to) (?:always|never) \w`,
		`^(?:every|all|any|each) .* (?:must|should|has to|have to|needs? to) \w`,
		`^(?:every|any(?:thing)?) (?:[\w-]+ ){1,6}(?:needs|gets|goes|is off limits)\b`,
		`^(?:[\w-]+ ){0,2}[\w-]+[^s]s (?:must|are not to|always (?:get|go|need)) \w`,
		`^nothing (?:goes|gets|is (?:ever )?to) \w`,
		`^when \S.* (?:always|never|(?:dont|do not) ever) {command} \S`,
		`^when \S.* (?:dont|do not) ever \w`,
		`^(?:can you )?make it a (?:habit|rule)\b`,
		`^(?:call me|address me as|refer to me as) \w`,
		`^(?:keep|make) (?:your |all )?(?:answers|replies|responses|explanations|commit messages|commits|prs) \w`,
		`^(?:stop|quit) \w+ing .*\b(?:answers|replies|responses|messages|comments|commits|every|all the time|me)\b`,
		`^ask(?: me)?(?: first)? before (?:you |\w+ing)`,
	)
	// These only look like instructions, as "never mind" and "always the same error" do.
	g.noInstruction = anyOf(`^(?:never|always) (?:ever|too|so|really|sure|before|more|once)$`, `^(?:we )?(?:always|never) (?:mind|the|a|an|been|had|have|has|did|does|was|is|could|can|heard|seen|knew|thought|got|
		gets|made|saw|said|again|on|in|at|with|when|good|nice|happy|glad|great|full|here|there|forget|give up|quit|\w\w+[^e]ed|\w+[^su]s|\w\w\w+ing)\b`)
	g.standingCase = anyOf(`^(?:whenever|every time|each time|any ?time|for every|for each new|before every|after every|
		when(?: you| i ask| i say| writing| adding| giving))\b`)
	g.command = anyOf(`^\S+ \S+ \S+.* {command} \S`)
	g.fromNowOn = anyOf(`^(?:from now on|from here on|going forward|in (?:the )?future|henceforth|as a rule|by default)$`)
	g.alsoForbids = anyOf(`^(?:(?:oh|and|also|plus),? )+(?:please )?(?:dont|do not) \w`)
	g.reassures = anyOf(`\b(?:dont|do not) (?:worry|bother|forget|know|think|mind|care|need)\b`)
	g.order = anyOf(`^(?:{command}|stop|quit|no|set|drop|log|cite|pin|sort|copy|save|you can \w+) \S`, `\b(?:is|are) (?:banned|forbidden|off limits)\b`)
	g.generally = anyOf(
		`\b(?:ever|forever|permanently|for good|anywhere|no exceptions|in general|as a matter of course|(?:every|each|any) time|whenever|
			whatever you|all future|any later|(?:anything|everything) you|(?:any|every) [\w-]+ (?:you|u)|a habit)\b`,
		`\bbefore you (?:commit|push|merge|open|tell|say|install|add an?|delete|change any|touch any)\b(?: [^t]|$|,)`,
	)
}

func (g *grammar) addPersonal() {
	g.personal = anyOf(
		// What they are.
		`^(?:i am|im|we are|were|i (?:went|became|turned)|ive (?:gone|been|become)|i have (?:gone|been|become))(?: {adverb})*(?: an?)?
			(?: [\w-]+)? {condition}\b`,
		`^(?:i am|im)(?: {adverb})* (?:an? \w+|\d+(?: years old)?$|(?:based|living) in |originally from |from \w+|(?:afraid|scared|terrified) of |
			(?:studying|training for|learning|doing (?:a|my) (?:master|phd|degree)|new to|useless at|bad at|no good at) ?\w|
			not an? (?:big )?(?:fan of|morning|\w+ person))`,
		// How they live and work.
		`^(?:i|we)(?: {adverb})* (?:live|rent|moved (?:house|to|from|back)|have moved to|relocated|grew up) `,
		`^(?:ive|weve)(?: {adverb})* moved to `,
		`^i(?: {adverb})* (?:work (?:as|at|for|in|from|on an?|nights|remotely|part|full)|teach|speak|study|own|drive an?|ride an?|play (?:the )?\w+|
			practi[sc]e|run an? \w+|manage an?|volunteer|commute|sleep (?:from )?\d|wear|use \w+|go by|was born|look after|care for|
			take \w+(?:in|ine|ol|il|ide|one|pam)|get(?: \w+)? (?:sea|car|motion) ?sick|get migraines)\b`,
		`^i(?: {adverb})* \w*[^d\W] .*\b(?:every (?:other )?{day}|on (?:mon|tues|wednes|thurs|fri|satur|sun|week)days|on weekends|times a week)\b`,
		`^i (?:always|usually|never|only|no longer|generally|normally) (?:eat|drink|cook|drive|fly|travel|work|run|train|buy|shop|book|wear|
			read|watch|write|code|take|pay|get up|wake|go|have|learned to|learnt to) \w`,
		`^i(?: {adverb})* (?:dont|do not|cant|cannot|wont|will not|can no longer) (?:eat|drink|drive|smoke|swim|fly|speak|own|digest|tolerate|
			have an? (?:car|oven|microwave|licen[sc]e|tv|garden)|use \w+)\b`,
		`^(?:i|ive|i have)(?: {adverb})* (?:quit|gave up|given up|stopped (?:eat|drink|smok|us|tak|driv)ing|switched (?:from|to)|
			started (?:a new job|working (?:at|as|for))|got (?:married|divorced|engaged|an? (?:dog|cat|puppy))|retired|graduated)\b`,
		// What they have.
		`^(?:i have|ive got|ive|we have|weve got)(?: {adverb})* (?:(?:an?|no|{number})(?: [\w-]+){0,3} {relative}\b|(?:[\w-]+ ){0,3}
			(?:{illness}|citizenship|(?:bad|dodgy) (?:back|knee|hip|shoulder)s?)\b)`,
		`^(?:my|our)(?: [\w-]+){0,2} {relative}(?: \w+)?(?: {adverb})* (?:is|are|has|have|lives?|works?|hates?|loves?|likes?|cant|cannot|doesnt|
			dont|only|goes|comes|turns|needs|uses|takes) \S`,
		`^(?:my|our)(?: [\w-]+){0,2} {belonging}(?: {adverb})* (?:is|are|has no|has an?|runs) \S`,
		`^\w+ (?:is(?: {adverb})*(?: an?)? {condition}|has(?: [\w-]+){0,2} {illness})\b`,
		`^i (?:spent|worked) (?:for )?\S+ years (?:as|at|in) \w`,
		`^(?:i|ive|im) .*\b(?:for a living|since (?:birth|childhood|i was|(?:19|20)\d\d)|for (?:\w+ )?(?:years|decades)|all my life|long.term|
			full.time|part.time|every (?:{day}))\b`,
		`^(?:my|our) .*\b(?:every (?:other )?{day}|days a week|was born|were born)\b`,
		`^(?:my|our)(?: [\w-]+){1,3} (?:is|has) (?:an? [\w-]+ ?\w|\d)`,
		`^(?:i|we) (?:keep|own|run|lead|coach|grow|have) (?:an? |the |\d+ |{number} )(?:[\w-]+ ){0,3}(?:kitchen|farm|shop|business|bakery|cafe|
			team|group|lab|allotment|garden|ewes|sheep|hens|chickens|horses?|bees|mortgage)\b`,
		`^(?:i|we) (?:dont|do not) (?:own an?|work (?:on )?\w+days)\b`,
		`^(?:i am|im) (?:on an? .*(?:mac\w*|pc|laptop|thinkpad|iphone|android)|on (?:linux|windows|macos|ubuntu)|the (?:only|youngest|eldest|oldest) )`,
		`^(?:everyone|everybody|people|friends) calls? me \w`,
		// What they like.
		`^(?:i|ive|i have)(?: {adverb})* (?:love|adore|hate|loathe|detest|despise|like|dislike|enjoy|prefer|(?:cant|cannot) (?:stand|bear|abide)|
			(?:dont|do not)(?: {adverb})? (?:like|enjoy|care for)) \w`,
		`^(?:ive|i have)(?: always| never)? (?:liked|loved|hated|preferred|enjoyed) \w`,
		`^(?:[\w-]+ ){1,3}(?:gives? me (?:a rash|hives|migraines|heartburn|headaches)|makes? me (?:sick|ill|gag|itch)|(?:is|are) my favou?rite)\b`,
		`\b(?:(?:is|are|been) my (?:all.time |absolute )?favou?rites?|my (?:strong )?preference|my (?:kind|idea|cup) of|(?:not|more) my thing|
			to my taste|i have a soft spot)\b`,
		`^(?:i am |im )?(?:not )?(?:an? )?(?:big |huge |much of a )?(?:fan of|not into) \w`,
		`^(?:ive |i have )?never been (?:an? [\w -]+ person|into|a fan of|keen on)\b`,
		`^i (?:tend to|pretty much only) (?:like|prefer|favou?r|avoid) \w`,
		`^i find (?:[^t]\S* ){1,5}(?:unbearable|annoying|boring|distracting|disgusting|stressful)\b`,
		`^(?:id|i would) (?:rather|sooner) .* than \w`,
		`^(?:id|i would) (?:always|generally|usually) (?:rather|sooner|prefer) \w`,
	)
	// These fit a personal form, but are about the matter in hand, or will soon pass.
	g.passing = anyOf(
		`\b(?:love|adore|hate|like|dislike|enjoy|prefer|stand|use|eat|drink|at|of|gave up|given up|quit)
			 (?:{it}|the|your|you|how|what|where|when|both|either|option|number|version|to (?:ask|say|bother)|on|my life|myself|everything|everyone)\b`,
		`^(?:i am|im)(?: {adverb})* (?:an? (?:bit|little|lot|tad|few|couple|total|complete|mess|wreck|idiot|fool|moron|genius|zombie|disaster|
			terrible|horrible|bad|goner|dummy|fraud|failure|hour|minute|day|week)|a \w+ (?:late|behind|early|away|short))\b`,
		`\b(?:is|are)(?: {adverb})* (?:\w+ing|not \w+ing|here|there|back|home|asleep|awake|up|out|off|on|over|down|late|sick|ill|mad|upset|angry|
			tired|fine|ok|okay|right|wrong|dead|broken|slow|full|empty|gone|done|stuck|flat|dirty|a mess|about to|gonna|so|too|at \d+%)\b`,
		`\b(?:has|have) (?:to|been|just|got to|an? (?:cold|fever|cough|question|meeting|test|appointment|party|game))\b`,
		`^i (?:gave up|give up|quit)$`,
		`^(?:my|our) (?:[\w-]+ )?(?:code|build|tests?|branch|pr|commit|script|query|function|change|patch|output|result|draft|essay|question|
			guess|point|problem|issue|mistake|fault|head|brain|flight|train|meeting|appointment|order|inbox|battery|day|week|answer)\b`,
		`\b(?:is|has) an? (?:bit|little|lot|nightmare|disaster|joke|pain|bug|typo|error)\b`,
		`^i (?:think|want|might|could|should|wish|need|hope|keep|see)\b`,
		`\b(?:fan|fan too|allergic|a mix of .*)$`,
	)
	g.aboutOwn = anyOf(`^(?:i|im|ive|my)\b`, `\b(?:{relative}|birthday|anniversary)\b`)
	g.aboutTheUser = anyOf(`^(?:the )?users? (?:{adverb} )?(?:is|has|prefers|likes|loves|hates|dislikes|wants|lives|works|speaks|does not|doesnt|
		name|{relative})\b`, `^(?:prefers|likes|dislikes|allergic to|lives in|works (?:at|as))\b`)
}

func (g *grammar) addTeamFacts() {
	g.teamFact = anyOf(
		`^we(?: {adverb})* (?:use|dont use|do not use|dont support|do not support|support|target|deploy|release|dont allow|do not allow) \w`,
		`^(?:we|weve|we have)(?: {adverb})* (?:switched|moved|migrated) (?:from|to|off|over) \w`,
		`^[^,]+ (?:is|are|\w+s?) (?:[^,]+ )?now (?:[^,]+ )?(?:instead of|rather than) \S`,
		`^(?:we|weve|we have)(?: {adverb})* (?:ditched|stopped using) \w`,
	)
	g.teamTask = anyOf(
		`^we(?: {adverb}| dont| do not)* (?:need|want|should|can|could|will|might|have to|had|were|are|did|know|care|think|said|got)\b`,
		`\b(?:use|deploy|release|support) {it}\b`,
	)
	g.correction = anyOf(
		`^we(?: {adverb}| dont| do not)* [a-z]+[^d] \w`,
		`^use \S.*(?:, not|, never| not| instead of| rather than) \S`,
		`^[^,]+ (?:is|are|uses?|runs?|lives?|goes|go|has|needs?|takes?|stops?|comes?|was) .*(?:, not| not| instead of) \S`,
		`^(?:the|our) [^,]+ (?:is|are|uses?|runs?|lives?|goes|go) (?:in|on|at|to|from|through|under|by|\w+ed (?:in|by|from|with|to)|\d)`,
		`^[^,]+ (?:only|always|never|now) \w+s \w`,
	)
	g.noRequest = anyOf(`^(?:to|when|how|what|me|the time|in case|i (?:told|said|asked)|you)\b`)
}
