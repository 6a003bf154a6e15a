package redact

import "strings"

// cellPadding is what surrounds a cell's value: white space, quotes and emphasis.
const cellPadding = " \t\r\n\"'`*"

// lineEndAt returns the offset after the line that holds i.
func lineEndAt(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(s)
}

// rowAt returns the row that begins at start, and how many cells it has. A row is one
// line, unless a quoted cell has line breaks in it.
func rowAt(s string, start int, delimiter byte) (row span, width int) {
	for i := start; ; width++ {
		end := cellEnd(s, i, delimiter)
		if end == len(s) || s[end] == '\n' {
			return span{start, min(end+1, len(s))}, width + 1
		}
		i = end + 1
	}
}

// nextCell returns the cell that starts at i, without its padding, and where the next one
// starts, which is past the end of s if there is none. The row must end where s does.
func nextCell(s string, i int, delimiter byte) (cell span, next int) {
	end := cellEnd(s, i, delimiter)
	text := s[i:end]
	start := end - len(strings.TrimLeft(text, cellPadding))
	cell = span{start, start + len(strings.Trim(text, cellPadding))}
	if end < len(s) && s[end] == '\n' {
		return cell, len(s) + 1
	}
	return cell, end + 1
}

// cellEnd returns the offset of the delimiter or line break that ends the cell at i, or len(s).
// It passes over those that CSV has quoted, and pipes that Markdown has escaped.
func cellEnd(s string, i int, delimiter byte) int {
	if delimiter != '|' {
		i = skipQuotedCell(s, i, delimiter)
	}
	for ; i < len(s) && s[i] != '\n' && s[i] != delimiter; i++ {
		if delimiter == '|' && strings.HasPrefix(s[i:], `\|`) {
			i++
		}
	}
	return i
}

// skipQuotedCell returns the end of the cell at i if the whole cell is in double quotes, and otherwise i.
func skipQuotedCell(s string, i int, delimiter byte) int {
	end := skipAny(s, i, " ")
	limit := min(len(s), end+maxQuotedBytes)
	// A quote within the cell is doubled, so the cell reads as quoted strings that touch.
	for end < limit && s[end] == '"' {
		n := strings.IndexByte(s[end+1:limit], '"')
		if n < 0 {
			return i
		}
		end += n + 2
	}
	end = skipAny(s, end, " \r")
	if end < len(s) && s[end] != delimiter && s[end] != '\n' {
		return i
	}
	return end
}
