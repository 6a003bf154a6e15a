package redact

import "strings"

// privateKey returns the body of the armoured private key whose BEGIN line
// starts at word. The BEGIN and END lines are kept. A key that was cut short
// ends where its base64 does, so the text after it survives.
func privateKey(s string, word span) (body span, ok bool) {
	const dashes = "-----"
	if !strings.HasSuffix(word.of(s), dashes+"BEGIN") {
		return span{}, false
	}
	label, _, ok := strings.Cut(upTo(s, word.end, 48)[word.end:], dashes)
	if !ok || !strings.Contains(label, "PRIVATE KEY") || !(upper | digit | blank).all(label) {
		return span{}, false
	}
	start := word.end + len(label) + len(dashes)
	inside, after, _ := strings.Cut(s[start:], dashes)
	closed := strings.HasPrefix(after, "END")
	s = s[:start+len(inside)]

	run := nextBase64(s, start)
	body.start = run.start
	for isPEMHeader(s[run.start:]) {
		n := strings.IndexAny(s[run.start:], "\n\\")
		if n < 0 {
			return span{}, false
		}
		run = nextBase64(s, run.start+n)
	}
	// Prose and code also mention these lines, with no key between them.
	if first := run.of(s); len(first) < 20 || !upper.any(first) {
		ownLine := newline.at(s, run.start-1) || strings.HasSuffix(s[:run.start], `\n`)
		if first == "" || !ownLine || blank.at(s, run.end) || !closed && !strings.HasPrefix(first, "MI") {
			return span{}, false
		}
	}
	for {
		body.end = run.end
		run = nextBase64(s, run.end)
		line := run.of(s)
		lastLine := !letter.all(line) && (run.end == len(s) || newline.at(s, run.end))
		if line == "" || !closed && len(line) < 20 && !lastLine {
			return body, true
		}
	}
}

// nextBase64 returns the first run of base64 at or after i, passing over the
// line breaks, escapes, quotes and comment marks that keys are wrapped in.
func nextBase64(s string, i int) span {
	for ; i < len(s) && !base64Byte.has(s[i]); i++ {
		if s[i] == '\\' && lower.at(s, i+1) {
			i++
		}
	}
	return span{i, base64Byte.skip(s, i)}
}

func isPEMHeader(line string) bool {
	for _, name := range []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"} {
		if strings.HasPrefix(line, name) {
			return true
		}
	}
	return false
}
