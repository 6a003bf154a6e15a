package markdown

import (
	"fmt"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var blockParser = sync.OnceValue(func() parser.Parser { return newParser() })

var errBlockTooLarge = fmt.Errorf("a table, quote, list item or other block is over the limit of %d lines and cells; split it", maxPieces)

// EachBlock calls visit with each outermost block of a page, in order. A list is followed by
// each of its items. Inline markup is not read, and a block is dropped once it has been
// visited, so the page's tree is never held whole. It fails if one block passes maxPieces.
func EachBlock(source []byte, visit func(ast.Node)) error {
	state := &parseState{Context: parser.NewContext(), blocksOnly: true}
	reader := &lineReader{Reader: text.NewReader(source), state: state}
	stream := &blockStream{state: state, visit: visit}
	reader.afterLine = func() {
		stream.visitFinished()
		// This only empties the context's list of table cells, which would keep their tables alive.
		extension.NewTableASTTransformer().Transform(nil, reader, state)
	}
	root := blockParser().Parse(reader, parser.WithContext(state))
	if state.full() {
		return errBlockTooLarge
	}
	stream.visitUpTo(root, nil)
	return nil
}

// A blockStream takes blocks out of a tree while the tree is being built.
type blockStream struct {
	state *parseState
	visit func(ast.Node)
	list  ast.Node // the last list to be visited, which may still be gaining items
}

// visitFinished visits and drops the blocks that the parser can add nothing more to.
func (s *blockStream) visitFinished() {
	opened := s.state.OpenedBlocks()
	if len(opened) == 0 || opened[0].Node.Parent() == nil {
		return
	}
	unfinished := opened[0].Node
	// An underlined heading takes the paragraph before it as its text only when it closes.
	if before := unfinished.PreviousSibling(); unfinished.Kind() == ast.KindHeading && ast.IsParagraph(before) {
		unfinished = before
	}
	s.visitUpTo(unfinished.Parent(), unfinished)
	if unfinished.Kind() == ast.KindList {
		s.visitList(unfinished, unfinished.LastChild())
	}
}

// visitUpTo visits and drops the children of parent that come before stop, or all if it is nil.
func (s *blockStream) visitUpTo(parent, stop ast.Node) {
	for block := parent.FirstChild(); block != stop; block = parent.FirstChild() {
		if block.Kind() == ast.KindList {
			s.visitList(block, nil)
		} else {
			s.visit(block)
		}
		parent.RemoveChild(parent, block)
		s.state.pieces = 0
	}
}

// visitList visits list, unless that was done before, and then its items that come before stop.
func (s *blockStream) visitList(list, stop ast.Node) {
	if s.list != list {
		s.list = list
		s.visit(list)
	}
	s.visitUpTo(list, stop)
}
