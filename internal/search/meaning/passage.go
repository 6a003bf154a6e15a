package meaning

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/loam-memory/loam/store"
)

// passageBytes is the length of a passage. A token of code or Chinese is seldom under
// two and a half bytes, and past a few sentences a vector blurs what each one says.
func (s *Service) passageBytes() int {
	const longest = 256
	return max(16, min(cmp.Or(s.embedder.Model().MaxTokens, longest), longest)*5/2)
}

// passages returns all of r's text, in pieces of about size bytes. Each says who
// spoke, or what the topic is.
func passages(r *store.Record, size int) (all []string) {
	label := cmp.Or(r.Speaker, r.Key)
	if label, _ = cut(label, size/4); label != "" {
		label += ": "
	}
	for passage, rest := cut(r.Text, size-len(label)); passage != ""; passage, rest = cut(rest, size-len(label)) {
		all = append(all, label+passage)
	}
	return all
}

// cut returns at most size bytes from the start of s, and the rest. It cuts at the
// widest break in the second half of them.
func cut(s string, size int) (head, rest string) {
	if s = strings.TrimSpace(s); len(s) <= size {
		return s, ""
	}
	for !utf8.RuneStart(s[size]) && size > 1 {
		size--
	}
	for _, breaks := range [][]string{{"\n\n", "\n\r\n"}, {"\n", ". ", "? ", "! ", "。"}, {" "}} {
		end := 0
		for _, b := range breaks {
			if i := strings.LastIndex(s[size/2:size], b); i >= 0 {
				end = max(end, size/2+i+len(b))
			}
		}
		if end > 0 {
			return strings.TrimSpace(s[:end]), s[end:]
		}
	}
	return s[:size], s[size:]
}
