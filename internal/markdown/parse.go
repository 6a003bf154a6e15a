package markdown

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Tags matches what a reader does not see of HTML: tags, comments, scripts and styles.
var Tags = regexp.MustCompile(`(?s)<!--.*?(?:-->|\z)|<(?:script|style)\b.*?(?:</(?:script|style)>|\z)|<[^>]*>`)

// Without these limits, goldmark takes quadratic time or memory.
const (
	maxDepth        = 64   // of quotes and lists
	maxDefinitions  = 4096 // lines of link definitions together
	maxCellsPerByte = 4    // of a table, whose short rows are filled with empty cells
	maxEscapedPipes = 2048 // in a page, if those in a table's code spans are to lose their backslash
)

// maxPieces bounds the tree, each node of which takes hundreds of bytes. A table's cell is
// one piece, and a line is one for each block that it lies in.
const maxPieces = 500_000

// Parse returns the tree of a page, which may have tables and task lists. Markup that is
// far deeper or longer than people write is taken as text, so the work stays linear.
// The tree ends where the page passes maxPieces.
func Parse(source []byte) ast.Node {
	state := &parseState{Context: parser.NewContext()}
	reader := &lineReader{Reader: text.NewReader(source), state: state}
	root := fullParser().Parse(reader, parser.WithContext(state))
	if bytes.Count(source, []byte(`\|`)) <= maxEscapedPipes {
		extension.NewTableASTTransformer().Transform(root.OwnerDocument(), reader, state)
	}
	return root
}

var fullParser = sync.OnceValue(func() parser.Parser { return newParser(inlineParsers()...) })

func newParser(inlines ...util.PrioritizedValue) parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, p := range blocks {
		if p.Value == parser.NewBlockquoteParser() || p.Value == parser.NewListParser() {
			blocks[i].Value = depthLimited{p.Value.(parser.BlockParser)}
		}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(definitionsAndTables{}, 0)),
	)
}

// A parseState is goldmark's context for one page, with what the page has cost so far.
type parseState struct {
	parser.Context
	pieces int // in the tree
	inline inlineCost
	// blocksOnly says that links will not be read, so their definitions need not be kept.
	blocksOnly bool
}

func (s *parseState) full() bool { return s.pieces > maxPieces }

func (s *parseState) AddReference(ref parser.Reference) {
	if !s.blocksOnly {
		s.Context.AddReference(ref)
	}
}

// A lineReader counts the pieces of each line, and skips to the end of the page once the tree is full.
type lineReader struct {
	text.Reader
	state *parseState
	// afterLine, if set, is called between lines while the tree has room.
	afterLine func()
}

func (r *lineReader) AdvanceLine() {
	r.Reader.AdvanceLine()
	if !r.state.full() && r.afterLine != nil {
		r.afterLine()
	}
	r.state.pieces += len(r.state.OpenedBlocks())
	for r.state.full() && r.Peek() != text.EOF {
		r.Reader.AdvanceLine()
	}
}

// A depthLimited parser opens no block that would be nested more than maxDepth deep.
type depthLimited struct{ parser.BlockParser }

func (s depthLimited) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, r, pc)
}

// definitionsAndTables finds the link definitions and the table in a paragraph, if they are within the limits.
type definitionsAndTables struct{}

func (definitionsAndTables) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	if p.Lines().Len() <= maxDefinitions {
		parser.LinkReferenceParagraphTransformer.Transform(p, r, pc)
	}
	rows := p.Lines().Len()
	if p.Parent() == nil || rows < 2 {
		return
	}
	// A table has as many columns as the rule under its header.
	var size, columns int
	for _, line := range p.Lines().Sliced(0, rows) {
		size += line.Len()
		if row := line.Value(r.Source()); len(bytes.Trim(row, "|-: \t\r\n")) == 0 {
			columns = max(columns, 1+bytes.Count(bytes.Trim(row, "| \t\r\n"), []byte("|")))
		}
	}
	if columns == 0 || columns > maxCellsPerByte*size/rows {
		return
	}
	state := pc.(*parseState)
	state.pieces += rows * columns
	if !state.full() {
		extension.NewTableParagraphTransformer().Transform(p, r, pc)
	}
}
