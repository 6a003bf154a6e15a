package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	xterm "golang.org/x/term"
)

// A printer writes for people. It colours and wraps only on a terminal.
type printer struct {
	w          io.Writer
	isTerminal bool
	colour     bool
	width      int   // 0 if unknown
	writeErr   error // the first that occurred
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w, isTerminal: isTerminal(w)}
	if p.isTerminal {
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		p.width, _, _ = xterm.GetSize(int(w.(*os.File).Fd()))
	}
	return p
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && xterm.IsTerminal(int(f.Fd()))
}

func (p *printer) printf(format string, args ...any) {
	_, err := fmt.Fprintf(p.w, format, args...)
	p.writeErr = cmp.Or(p.writeErr, err)
}

// A style is the ANSI code of a colour or weight.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// paint returns text sanitised, and in a style if the printer uses colour.
func (p *printer) paint(s style, text string) string {
	text = sanitise(text)
	if !p.colour || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// sanitise keeps text from acting on a terminal. It replaces control characters, and those
// that reverse the direction of text, with a visible mark.
func sanitise(text string) string {
	return strings.Map(func(r rune) rune {
		isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
		changesDirection := r >= '\u202a' && r <= '\u202e'
		if isControl || changesDirection {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// oneLine replaces each run of white space with one space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// clip returns text sanitised, on one line of at most width columns.
func clip(text string, width int) string {
	text = sanitise(oneLine(text))
	columns := 0
	cut := 0 // the last offset that leaves a column for the ellipsis
	graphemes := uniseg.NewGraphemes(text)
	for graphemes.Next() {
		columns += graphemes.Width()
		if columns > width {
			return strings.TrimSpace(text[:cut]) + "…"
		}
		if columns < width {
			_, cut = graphemes.Positions()
		}
	}
	return text
}

// wrap returns text sanitised, and laid out to follow a label of indent columns.
// It breaks long lines only if the terminal leaves enough room beside the label.
func (p *printer) wrap(text string, indent int) string {
	const minColumns = 20
	text = strings.TrimSpace(sanitise(text))
	if columns := p.width - indent; columns >= minColumns {
		var lines []string
		for line := range strings.SplitSeq(text, "\n") {
			lines = append(lines, breakLine(line, columns)...)
		}
		text = strings.Join(lines, "\n")
	}
	return indentLaterLines(text, indent)
}

// breakLine splits a line where Unicode allows, into lines of at most width columns. It does not split a longer word.
func breakLine(line string, width int) []string {
	var lines []string
	var start, end, columns int // of the line being filled
	state := -1
	for end < len(line) {
		var word string
		word, _, _, state = uniseg.FirstLineSegmentInString(line[end:], state)
		wordWidth := uniseg.StringWidth(word)
		if columns > 0 && columns+wordWidth > width {
			lines = append(lines, strings.TrimRight(line[start:end], " "))
			start = end
			columns = 0
		}
		end += len(word)
		columns += wordWidth
	}
	return append(lines, line[start:])
}

// indentLaterLines indents every line of text but the first.
func indentLaterLines(text string, indent int) string {
	return strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", indent))
}

// table prints rows, of which the first is the heading. The first column is aligned left, and the rest right.
func (p *printer) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(sanitise(cell)))
		}
	}
	for n, row := range rows {
		var line string
		for i, cell := range row {
			cell = sanitise(cell)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if i == 0 {
				line = cell + padding
			} else {
				line += "  " + padding + cell
			}
		}
		if n == 0 {
			line = p.paint(dim, line)
		}
		p.printf("%s\n", line)
	}
}
