package redact

import "strings"

// maxColumns is how many columns of a table are judged by their header.
const maxColumns = 64

// A table is what a header row says of the rows under it.
type table struct {
	delimiter byte
	width     int
	ranks     [maxColumns]rank
}

// tables masks the cells that stand beside or under a secret's name, in tables with pipes,
// tabs, commas or semicolons between their cells.
func (m *masker) tables() {
	var current table
	start := 0
	for text := range strings.Lines(m.text) {
		line := span{start, start + len(text)}
		start = line.end
		if strings.Trim(text, "|+-=: \r\n") == "" && strings.ContainsAny(text, "-=") {
			continue // the rule under a header
		}
		if current.width > 0 && strings.Count(text, string(current.delimiter))+1 == current.width {
			m.row(line, &current)
			continue
		}
		current.width = 0
		if i := strings.IndexAny(text, "|\t,;"); i >= 0 {
			current = table{delimiter: text[i]}
			if strings.Contains(text, "|") {
				current.delimiter = '|'
			}
			m.row(line, &current)
			current.readHeader(m.text, line)
		}
	}
}

// readHeader takes line as the table's header, if each of its cells could name a column.
func (t *table) readHeader(s string, line span) {
	column := 0
	for i := line.start; i <= line.end; column++ {
		var cell span
		padded := blank.at(s, i)
		cell, i = nextCell(s[:line.end], i, t.delimiter)
		name := cell.of(s)
		isCode := t.delimiter != '|' && (padded || column == 0 && name == "" || strings.ContainsAny(name, "(){}=:"))
		if isCode || !isColumnName(name) {
			return
		}
		if column < maxColumns {
			t.ranks[column] = rankOfColumn(name)
		}
	}
	if t.ranks != [maxColumns]rank{} {
		t.width = column
	}
}

func (m *masker) row(line span, t *table) {
	s := m.text[:line.end]
	beside := ordinary // the rank of the cell to the left
	for i, column := line.start, 0; i <= line.end; column++ {
		var cell span
		cell, i = nextCell(s, i, t.delimiter)
		v := cell.of(s)
		r := beside
		if column < maxColumns {
			r = max(r, t.ranks[column])
		}
		if r != ordinary && bare.all(v) && !isReference(v) && rankOfColumn(v) == ordinary && isSecret("", r, v, loose) {
			m.hide(cell, "table cell")
		}
		// Commas part the items of any list, and pipes the commands of a shell.
		beside = ordinary
		isPipeline := column == 0 && strings.ContainsAny(v, " $")
		if t.delimiter == '|' && !isPipeline && isColumnName(v) {
			beside = rankOfColumn(v)
		}
	}
}

// nextCell returns the cell that starts at i, without its padding, quotes and emphasis, and
// where the next one starts, which is past the end of s if there is none.
func nextCell(s string, i int, delimiter byte) (cell span, next int) {
	const padding = " \t\r\n\"'`*"
	text, _, _ := strings.Cut(s[i:], string(delimiter))
	start := i + len(text) - len(strings.TrimLeft(text, padding))
	return span{start, start + len(strings.Trim(text, padding))}, i + len(text) + 1
}

func isColumnName(v string) bool {
	return len(v) <= lookahead/2 && strings.Count(v, " ") <= 3 && !strings.Contains(v, "$") && !strings.Contains(v, mask)
}

// rankOfColumn ranks a name such as "Password (staging):".
func rankOfColumn(name string) rank {
	name, _, _ = strings.Cut(name, " (")
	if digit.any(name) && !strings.ContainsAny(name, "_ ") {
		return ordinary // Password123 is a value
	}
	return rankOfLabel(strings.TrimRight(name, ":"))
}

// afterCell returns where the next cell's value starts, if the name that ends at i is a cell of an
// HTML table, or of a row that an import has written as "Name: password; Value: hunter2".
func afterCell(s string, name span, i int) (value int, ok bool) {
	s = upTo(s, i, lookahead)
	if strings.HasPrefix(s[i:], "</td>") || strings.HasPrefix(s[i:], "</th>") {
		i = (blank | newline).skip(s, i+len("</td>"))
		end := strings.IndexByte(s[i:], '>')
		return i + end + 1, end > 0 && strings.HasPrefix(s[i:], "<td")
	}
	if strings.HasPrefix(s[i:], "; ") && strings.Contains(s[max(0, name.start-lookahead/4):name.start], ": ") {
		column, _, found := strings.Cut(s[i+len("; "):], ": ")
		isValue := isOneOf(column, "value", "secret", "setting", "default", "wert", "valeur", "valor") || column == "值" || column == "値"
		return i + len("; ") + len(column) + len(": "), found && isValue
	}
	return 0, false
}
