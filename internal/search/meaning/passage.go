package meaning

import (
	"cmp"
	"strings"

	"github.com/loam-memory/loam/internal/search/text"
	"github.com/loam-memory/loam/store"
)

// passageBytes returns the longest passage to embed, in bytes. A token is seldom shorter than two
// and a half bytes, even in code or Chinese. Passages are kept short because one vector for more
// than a few sentences blurs what each says.
func (s *Service) passageBytes() int {
	const longest = 256
	return max(16, min(cmp.Or(s.embedder.Model().MaxTokens, longest), longest)*5/2)
}

// passages splits all of r's text into pieces of about size bytes. Each piece starts with r's
// speaker or, if it has none, its key.
func passages(r *store.Record, size int) (all []string) {
	label, _ := cut(cmp.Or(r.Speaker, r.Key), size/4)
	if label != "" {
		label += ": "
	}
	size -= len(label)
	passage, rest := cut(r.Text, size)
	for passage != "" {
		all = append(all, label+passage)
		passage, rest = cut(rest, size)
	}
	return all
}

// cut returns at most size bytes from the start of s, and the rest. It looks for a break in the
// second half of those bytes, and prefers the end of a paragraph, then of a sentence, then of a
// word.
func cut(s string, size int) (head, rest string) {
	s = strings.TrimSpace(s)
	if len(s) <= size {
		return s, ""
	}
	size = max(1, text.RuneStart(s, size))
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
