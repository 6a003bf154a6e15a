package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Past any of these limits, emphasis, links, tags and code spans are taken as text.
const (
	maxInlineBytes = 8 << 10 // of a block
	maxUnclosed    = 64      // links and tags in a block, each of which is a search to the block's end
	maxInlineNodes = 250_000 // in a page
)

// An inlineCost is what a page's inline markup has cost so far.
type inlineCost struct {
	nodes    int
	block    ast.Node // the one being read
	unclosed int      // in that block
}

func inlineParsers() []util.PrioritizedValue {
	parsers := append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewTaskCheckBoxParser(), 0))
	for i, p := range parsers {
		parsers[i].Value = boundedInline{p.Value.(parser.InlineParser)}
	}
	return parsers
}

// A boundedInline parser reads no more markup once the block or the page has passed a limit.
type boundedInline struct{ parser.InlineParser }

func (b boundedInline) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	cost := &pc.(*parseState).inline
	if cost.block != block {
		cost.block = block
		cost.unclosed = 0
	}
	lines := block.Lines()
	size := lines.At(lines.Len()-1).Stop - lines.At(0).Start
	if size > maxInlineBytes || cost.unclosed > maxUnclosed || cost.nodes > maxInlineNodes {
		return nil
	}

	rest, _ := r.PeekLine()
	node := b.InlineParser.Parse(block, r, pc)
	switch {
	case node != nil:
		cost.nodes++
	case b.searchesForEnd(rest):
		cost.unclosed++
	}
	return node
}

// searchesForEnd reports whether this parser takes rest for the start of a link's address or of a tag.
func (b boundedInline) searchesForEnd(rest []byte) bool {
	if b.InlineParser == parser.NewRawHTMLParser() {
		return len(rest) > 1 && !util.IsSpace(rest[1])
	}
	return bytes.HasPrefix(rest, []byte("]("))
}

func (b boundedInline) CloseBlock(block ast.Node, r text.Reader, pc parser.Context) {
	if closer, ok := b.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, r, pc)
	}
}
