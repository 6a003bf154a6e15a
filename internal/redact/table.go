package redact

import "strings"

// maxColumns is how many columns of a table are judged by their header.
const maxColumns = 64

// A table is what a header row says of the rows under it.
type table struct {
	delimiter byte
	width     int // in cells; 0 if no column holds secrets
	ranks     [maxColumns]rank
	// hasValueColumn says that a column is headed "Value". A column such as "Token" then
	// holds the names of those values, as in a table of design tokens.
	hasValueColumn bool
}

// tables masks the cells that stand beside or under a secret's name, in tables with pipes,
// tabs, commas or semicolons between their cells.
func (m *masker) tables() {
	var current table
	for start := 0; start < len(m.text); {
		start = m.tableLine(start, &current)
	}
}

// tableLine reads the line at start as a row of t, or else as the header of a new table, which
// replaces t. It returns where the next line starts.
func (m *masker) tableLine(start int, t *table) (next int) {
	line := span{start, lineEndAt(m.text, start)}
	text := line.of(m.text)
	if strings.Trim(text, "|+-=: \r\n") == "" && strings.ContainsAny(text, "-=") {
		return line.end // the rule under a header
	}
	if t.width > 0 {
		if row, width := rowAt(m.text, start, t.delimiter); width == t.width {
			m.row(row, t)
			return row.end
		}
	}
	t.width = 0
	if i := strings.IndexAny(text, "|\t,;"); i >= 0 {
		*t = table{delimiter: text[i]}
		if strings.Contains(text, "|") {
			t.delimiter = '|'
		}
		m.row(line, t)
		t.readHeader(m.text, line)
	}
	return line.end
}

// readHeader takes line as the table's header, if each of its cells could name a column.
func (t *table) readHeader(s string, line span) {
	s = s[:line.end]
	column := 0
	for i := line.start; i <= line.end; column++ {
		padded := blank.at(s, i)
		var cell span
		cell, i = nextCell(s, i, t.delimiter)
		name := cell.of(s)
		if !isColumnName(name) || t.delimiter != '|' && t.isCodeOrProse(name, column, padded) {
			return
		}
		if column < maxColumns {
			t.ranks[column] = rankOfColumn(name)
		}
		t.hasValueColumn = t.hasValueColumn || isValueHeading(name)
	}
	if t.ranks != [maxColumns]rank{} {
		t.width = column
	}
}

// isCodeOrProse reports whether a would-be column name shows that its line is no header.
// Padded says that white space comes before the name.
func (t *table) isCodeOrProse(name string, column int, padded bool) bool {
	switch {
	case strings.ContainsAny(name, "(){}=:"), column == 0 && name == "":
		return true
	case !padded:
		return false
	}
	// "user, password" is a header, but sentences and lists of arguments have spaces after their commas too.
	return t.delimiter == '\t' || name == "" || strings.Count(name, " ") > 1
}

// row masks the secrets in one row of t.
func (m *masker) row(row span, t *table) {
	s := m.text[:row.end]
	beside := ordinary // the rank of the cell to the left
	for i, column := row.start, 0; i <= row.end; column++ {
		var cell span
		cell, i = nextCell(s, i, t.delimiter)
		v := cell.of(s)
		if secret, ok := secretInCell(s, cell, max(beside, t.rankAt(column, v))); ok {
			m.hide(secret, "table cell")
		}
		// Only pipes put a name beside its value, since commas separate the items of any list.
		// But pipes also separate the commands of a shell.
		beside = ordinary
		isPipeline := column == 0 && strings.ContainsAny(v, " $")
		if t.delimiter == '|' && !isPipeline && isColumnName(v) {
			beside = rankOfColumn(v)
		}
	}
}

// rankAt returns the rank that the header gives to the cell v in a column.
func (t *table) rankAt(column int, v string) rank {
	if column >= maxColumns || t.ranks[column] == ambiguous && t.hasValueColumn && !looksGenerated(v) {
		return ordinary
	}
	return t.ranks[column]
}

// secretInCell returns the secret in a cell of rank r. That is the whole cell, or its
// first word if a remark follows, as in "hunter2 (staging)".
func secretInCell(s string, cell span, r rank) (secret span, ok bool) {
	if r == ordinary {
		return span{}, false
	}
	secret = span{cell.start, bare.skip(s[:cell.end], cell.start)}
	if secret.end < cell.end {
		remark := s[secret.end:cell.end]
		word := strings.TrimRight(secret.of(s), "*,;")
		hasComma := strings.ContainsAny(secret.of(s)[len(word):], ",;")
		standsAlone := looksGenerated(word) || looksChosen(word) && (hasComma || startsRemark(remark))
		if !standsAlone {
			return span{}, false
		}
		secret.end = secret.start + len(word)
	}
	v := secret.of(s)
	return secret, !isReference(v) && rankOfColumn(v) == ordinary && isSecret("", r, v, loose)
}

// startsRemark reports whether text, which follows a value, is set apart from it. In
// "Base58 encoded" it is not, and the two words together describe a value.
func startsRemark(text string) bool {
	text = strings.TrimLeft(text, cellPadding)
	return hasAnyPrefix(text, "(", "（", "[", "#", "//", "- ", "-- ", "–", "—", ",", "for ", "on ", "until ", "since ")
}

// isValueHeading reports whether name is the word "value", in one of several languages.
func isValueHeading(name string) bool {
	return isOneOf(name, "value", "wert", "valeur", "valor") || name == "值" || name == "値"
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
		isValue := isValueHeading(column) || isOneOf(column, "secret", "setting", "default")
		return i + len("; ") + len(column) + len(": "), found && isValue
	}
	return 0, false
}
