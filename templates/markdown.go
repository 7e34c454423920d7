package templates

import (
	"context"
	"io"
	"strings"
	"sync"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	mdtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"andon/internal/text"
)

// markdownConverter has no parsers for raw HTML, so an HTML tag in the source is shown as text.
var markdownConverter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		// A style attribute, which is the default way to align a column, would break the content security policy.
		goldmark.WithExtensions(extension.NewTable(
			extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute),
		)),
		goldmark.WithRendererOptions(html.WithHardWraps()),
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
			parser.WithASTTransformers(
				util.Prioritized(imagesAsLinks{}, 100),
				util.Prioritized(showHiddenText{}, 200),
			),
		)),
	)
})

// imagesAsLinks replaces each image with a link, so that a card's body cannot have the browser fetch an address.
type imagesAsLinks struct{}

func (imagesAsLinks) Transform(document *ast.Document, _ mdtext.Reader, _ parser.Context) {
	for _, node := range descendants(document) {
		image, isImage := node.(*ast.Image)
		if !isImage {
			continue
		}
		link := ast.NewLink()
		link.Destination, link.Title = image.Destination, image.Title
		link.AppendChild(link, ast.NewString([]byte("Image ")))
		for image.HasChildren() {
			link.AppendChild(link, image.FirstChild())
		}
		image.Parent().ReplaceChild(image.Parent(), image, link)
	}
}

// markdown renders untrusted Markdown as HTML, or as plain text if it would be slow to parse.
func markdown(source string) templ.Component {
	source = text.Plain(source)
	if isSlowToParse(source) {
		return plainProse(source)
	}
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		return markdownConverter().Convert([]byte(source), w)
	})
}

// maxPreviewSource is more than a preview can show, and little enough to parse for every card of a board.
const maxPreviewSource = 400

// markdownPreview returns the words at the start of some Markdown, without its marks.
func markdownPreview(markdown string) string {
	source := []byte(text.Plain(text.Truncate(markdown, maxPreviewSource)))
	return wordsOf(markdownConverter().Parser().Parse(mdtext.NewReader(source)), source)
}

// wordsOf returns the text below a node.
func wordsOf(root ast.Node, source []byte) string {
	var words strings.Builder
	for _, n := range descendants(root) {
		if n.Type() == ast.TypeBlock {
			words.WriteByte(' ')
		}
		switch n := n.(type) {
		case *ast.Text:
			words.Write(n.Value(source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.String:
			words.Write(n.Value)
		case *ast.AutoLink:
			words.Write(n.Label(source))
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			words.Write(n.Lines().Value(source))
		}
	}
	return strings.TrimSpace(words.String())
}
