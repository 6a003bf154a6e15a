package anchor

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/loam-memory/loam/memory"
)

// mostTextBytes is how much of a fact is searched for names.
const mostTextBytes = 4 << 10

// A mention is some words of a fact that may name something in the code.
type mention struct {
	// kind is that of the anchor that it would make.
	kind memory.AnchorKind
	name string
	// mayBeAWord says that prose has such words too, as it has "GitHub". The code must define it.
	mayBeAWord bool
	// needsFile says that it is an ordinary word, unless a file that the fact names defines it.
	needsFile bool
}

var patterns = sync.OnceValue(func() (p struct{ url, script, token, fileName, identifier, camelCase *regexp.Regexp }) {
	p.url = regexp.MustCompile(`\b[a-z][a-z+]*://\S+|\S+@\S+\.\S+`)
	p.script = regexp.MustCompile(`\b(?:make|just|(?:npm|pnpm|yarn|bun)(?: run)?) [A-Za-z]\w*(?:[:/-]\w+)*`)
	p.token = regexp.MustCompile(`[\pL\pN_./~$@+-]+(?:::\w+)*`)
	p.fileName = regexp.MustCompile(`\.[A-Za-z]\w{0,9}$|^(?:\w+file|LICENSE|CODEOWNERS)$`)
	p.identifier = regexp.MustCompile(`^[A-Za-z_$][\w$]{2,}$`)
	p.camelCase = regexp.MustCompile(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}`)
	return p
})

// codeNouns say that the word beside them is a name, as in "the parse function".
var codeNouns = []string{"function", "func", "method", "class", "struct", "interface", "enum", "trait", "constant"}

// mentionsIn returns what a text may name, in order.
func mentionsIn(text string) []mention {
	p := patterns()
	text = p.url.ReplaceAllString(text[:min(len(text), mostTextBytes)], " ")
	var all []mention
	for _, at := range p.script.FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		if !isEnglish(text[:at[0]], name, text[at[1]:], len(all) > 0) {
			all = append(all, mention{kind: memory.AnchorScript, name: name})
		}
	}
	places := p.token.FindAllStringIndex(text, -1)
	isCodeNoun := func(i int) bool {
		return i >= 0 && i < len(places) && slices.Contains(codeNouns, strings.TrimRight(text[places[i][0]:places[i][1]], "."))
	}
	for i, at := range places {
		before, after := text[:at[0]], text[at[1]:]
		token := strings.TrimRight(text[at[0]:at[1]], ".-")
		isQuoted := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
		if isPath(token) || isQuoted {
			all = append(all, mention{kind: memory.AnchorPath, name: token})
		}
		if !strings.Contains(token, "/") {
			isCalled := strings.HasPrefix(after, "(") && !strings.HasPrefix(after, "(s)")
			all = append(all, namesIn(token, isCalled, isQuoted, isCodeNoun(i-1) || isCodeNoun(i+1))...)
		}
	}
	var distinct []mention
	for _, m := range all {
		if !slices.Contains(distinct, m) {
			distinct = append(distinct, m)
		}
	}
	return distinct[:min(len(distinct), 4*memory.MaxAnchors)]
}

// verbLeads are words after which "make" and "just" are part of a sentence.
var verbLeads = []string{
	"i", "we", "you", "they", "to", "please", "always", "never", "not", "don't", "should", "must", "can", "will", "that", "which",
}

// isEnglish reports whether words that look like a command are prose, as in "we make release notes by hand".
// before and after are the text around them, and followsCommand says that before has a command.
func isEnglish(before, words, after string, followsCommand bool) bool {
	runner, target := splitScript(words)
	goesOn := len(after) > 1 && after[0] == ' ' && unicode.IsLetter(rune(after[1]))
	earlier := strings.Fields(strings.ToLower(before))
	if runner == "npm" || strings.ContainsAny(target, "_:/-") || !goesOn || len(earlier) == 0 {
		return false
	}
	lead := earlier[len(earlier)-1]
	return slices.Contains(verbLeads, lead) || lead == "and" && !followsCommand
}

func isPath(token string) bool {
	if strings.HasPrefix(token, "/") || strings.HasPrefix(token, "~") {
		return false
	}
	return strings.Contains(token, "/") || patterns().fileName.MatchString(token)
}

// namesIn returns the identifiers in a token such as "Cache.getUser".
func namesIn(token string, isCalled, isQuoted, isDescribed bool) (names []mention) {
	parts := strings.FieldsFunc(token, func(r rune) bool { return r == '.' || r == ':' })
	for i, name := range parts {
		if !patterns().identifier.MatchString(name) {
			continue
		}
		m := mention{kind: memory.AnchorName, name: name}
		isLast := i == len(parts)-1
		isCamelCase := patterns().camelCase.MatchString(name)
		startsUpper := unicode.IsUpper(rune(name[0]))
		switch {
		case strings.Contains(name, "_"), isCamelCase && (isQuoted || isCalled):
		case isCamelCase, isLast && (isQuoted || isCalled), len(parts) > 1 && isLast && startsUpper, isDescribed && startsUpper:
			m.mayBeAWord = true
		case isDescribed || startsUpper:
			m.mayBeAWord = true
			m.needsFile = true
		default:
			continue
		}
		names = append(names, m)
	}
	return names
}
