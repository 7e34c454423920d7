package templates

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	mdtext "github.com/yuin/goldmark/text"
)

var (
	// linkAddress matches the addresses that stay links. Any other, such as a file's path, would lead nowhere.
	linkAddress  = regexp.MustCompile(`^(?i:https?://|mailto:|/tasks/)\S*$`)
	languageName = regexp.MustCompile(`^[\w+#.-]{0,20}$`)
	// visibleText matches a label that has something to see. An entity may stand for a blank.
	visibleText = regexp.MustCompile(`^[^&]*[\p{L}\p{N}]`)
)

// showHiddenText puts on the page the words that Markdown would leave out. An agent reads the source, so a person
// who approves it must see as much.
type showHiddenText struct{}

func (showHiddenText) Transform(document *ast.Document, reader mdtext.Reader, _ parser.Context) {
	source := reader.Source()
	for _, node := range descendants(document) {
		switch node := node.(type) {
		case *ast.Link:
			showLinkTarget(node, source)
		case *ast.FencedCodeBlock:
			showFenceInfo(node, source)
		case *tables.TableRow:
			showExtraCells(node, source)
		}
	}
}

// descendants lists the nodes below one, so that a caller can change the tree as it goes through them.
func descendants(root ast.Node) []ast.Node {
	var nodes []ast.Node
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && n != root {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	return nodes
}

// literal returns a node that shows its text as it is.
func literal(s string) ast.Node {
	node := ast.NewString([]byte(s))
	node.SetRaw(true)
	return node
}

func showLinkTarget(link *ast.Link, source []byte) {
	parent, address := link.Parent(), string(link.Destination)
	if len(link.Title) > 0 {
		parent.InsertAfter(parent, link, literal(" ("+string(link.Title)+")"))
		link.Title = nil
	}
	if linkAddress.MatchString(address) {
		if !visibleText.MatchString(wordsOf(link, source)) {
			link.AppendChild(link, literal(" "+address))
		}
		return
	}
	parent.InsertBefore(parent, link, literal("["))
	for link.HasChildren() {
		parent.InsertBefore(parent, link, link.FirstChild())
	}
	parent.ReplaceChild(parent, link, literal("]("+address+")"))
}

// showFenceInfo shows what follows the opening fence of a code block, unless that is only the name of a language.
func showFenceInfo(block *ast.FencedCodeBlock, source []byte) {
	if block.Info == nil {
		return
	}
	info := block.Info.Value(source)
	if languageName.Match(info) && block.Lines().Len() > 0 {
		return
	}
	caption := ast.NewParagraph()
	caption.AppendChild(caption, literal(string(info)))
	block.Parent().InsertBefore(block.Parent(), block, caption)
}

// showExtraCells adds to a row's last cell the cells that the table has no column for.
func showExtraCells(row *tables.TableRow, source []byte) {
	last := row.LastChild()
	if last == nil || last.Lines().Len() == 0 {
		return
	}
	rest, _, _ := bytes.Cut(source[last.Lines().At(0).Stop:], []byte("\n"))
	if extra := bytes.Trim(rest, " \t|"); len(extra) > 0 {
		last.AppendChild(last, literal(" | "+string(extra)))
	}
}
