package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// A printer writes for people. It colours and wraps only on a terminal.
type printer struct {
	w        io.Writer
	terminal bool
	colour   bool
	width    int // 0 if unknown
	failed   error
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w}
	if isTerminal(w) {
		p.terminal, p.colour = true, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		p.width, _, _ = term.GetSize(int(w.(*os.File).Fd()))
	}
	return p
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (p *printer) printf(format string, args ...any) {
	_, err := fmt.Fprintf(p.w, format, args...)
	p.failed = cmp.Or(p.failed, err)
}

// A style is a terminal's code for it.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

func (p *printer) paint(s style, text string) string {
	if text = inert(text); !p.colour || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// inert keeps text from acting on a terminal: control characters and those that
// reverse the direction of text become visible.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && r <= '\u202e' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// clip returns text on one line of at most width columns.
func clip(text string, width int) string {
	text = inert(strings.Join(strings.Fields(text), " "))
	end := 0
	for used, g := 0, uniseg.NewGraphemes(text); g.Next(); {
		if used += g.Width(); used > width {
			return strings.TrimSpace(text[:end]) + "…"
		} else if used < width {
			_, end = g.Positions()
		}
	}
	return text
}

// hang lays out text to follow a label of indent columns.
func (p *printer) hang(text string, indent int) string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(inert(text)), "\n") {
		start, used := 0, 0
		for at, rest, state := 0, line, -1; rest != "" && p.width >= indent+20; {
			var piece string
			piece, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			width := uniseg.StringWidth(piece)
			if used > 0 && indent+used+width > p.width {
				lines, start, used = append(lines, strings.TrimRight(line[start:at], " ")), at, 0
			}
			at, used = at+len(piece), used+width
		}
		lines = append(lines, line[start:])
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}

// table prints rows under a heading. The first column is aligned left, and the rest right.
func (p *printer) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(inert(cell)))
		}
	}
	for n, row := range rows {
		var line string
		for i, cell := range row {
			cell = inert(cell)
			if pad := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); i == 0 {
				line = cell + pad
			} else {
				line += "  " + pad + cell
			}
		}
		if n == 0 {
			line = p.paint(dim, line)
		}
		p.printf("%s\n", line)
	}
}

// count returns "1 memory" or "2 memories".
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
