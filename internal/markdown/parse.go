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

// Left to itself, goldmark takes quadratic time or memory over each of these.
const (
	maxDepth       = 64      // of quotes and lists
	maxInlineBytes = 8 << 10 // of a block whose emphasis, links and code spans are read
	maxDefinitions = 4096    // lines of link definitions together
	maxCellsToByte = 4       // of a table, whose short rows are filled with empty cells
)

// Parse returns the tree of a page, which may have tables and task lists. Markup that is
// far deeper or longer than people write is taken as text, so the work stays linear.
func Parse(source []byte) ast.Node { return bounded().Parse(text.NewReader(source)) }

var bounded = sync.OnceValue(func() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, p := range blocks {
		if p.Value == parser.NewBlockquoteParser() || p.Value == parser.NewListParser() {
			blocks[i].Value = shallow{p.Value.(parser.BlockParser)}
		}
	}
	inlines := append(parser.DefaultInlineParsers(), util.Prioritized(extension.NewTaskCheckBoxParser(), 0))
	for i, p := range inlines {
		inlines[i].Value = brief{p.Value.(parser.InlineParser)}
	}
	return parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(definitionsAndTables{}, 0)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if len(pc.OpenedBlocks()) >= maxDepth {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, r, pc)
}

type brief struct{ parser.InlineParser }

func (b brief) Parse(block ast.Node, r text.Reader, pc parser.Context) ast.Node {
	if lines := block.Lines(); lines.At(lines.Len()-1).Stop-lines.At(0).Start > maxInlineBytes {
		return nil
	}
	return b.InlineParser.Parse(block, r, pc)
}

func (b brief) CloseBlock(block ast.Node, r text.Reader, pc parser.Context) {
	if closer, ok := b.InlineParser.(parser.CloseBlocker); ok {
		closer.CloseBlock(block, r, pc)
	}
}

type definitionsAndTables struct{}

func (definitionsAndTables) Transform(p *ast.Paragraph, r text.Reader, pc parser.Context) {
	if p.Lines().Len() <= maxDefinitions {
		parser.LinkReferenceParagraphTransformer.Transform(p, r, pc)
	}
	var size, columns int
	for _, line := range p.Lines().Sliced(0, p.Lines().Len()) {
		size, columns = size+line.Len(), max(columns, bytes.Count(line.Value(r.Source()), []byte("|")))
	}
	if p.Parent() != nil && columns <= maxCellsToByte*size/max(1, p.Lines().Len()) {
		extension.NewTableParagraphTransformer().Transform(p, r, pc)
	}
}
