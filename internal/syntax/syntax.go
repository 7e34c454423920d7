// Package syntax finds the keywords, strings and comments in source code, so that a page can colour them.
package syntax

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
)

// Class is what a piece of code is. It is empty for a piece that has no colour.
type Class string

// The classes of code.
const (
	Keyword  Class = "keyword"
	String   Class = "string"
	Constant Class = "constant"
	Comment  Class = "comment"
	Name     Class = "name"
)

// Span is a piece of a line.
type Span struct {
	Class Class
	Text  string
}

// Highlighter colours the code of one file.
type Highlighter struct {
	lexer    chroma.Lexer
	deadline time.Time
}

// New returns a highlighter for the language that a file's name suggests. Some input makes a lexer very slow,
// so whatever it has not reached within the timeout has no colours. The time to load the lexer does not count.
func New(path string, timeout time.Duration) Highlighter {
	h := Highlighter{lexer: registry().Match(path)}
	h.tokens("") // A lexer compiles its rules when it is first used.
	h.deadline = time.Now().Add(timeout)
	return h
}

// Lines splits each of some consecutive lines into spans, which together are exactly that line.
func (h Highlighter) Lines(lines []string) [][]Span {
	spans := make([][]Span, len(lines))
	row, column := 0, 0
	for _, token := range h.tokens(strings.Join(lines, "\n") + "\n") {
		for piece := range strings.Lines(token.Value) {
			text, endsLine := strings.CutSuffix(piece, "\n")
			spans[row] = appendSpan(spans[row], Span{classOf(token.Type), text})
			column += len(text)
			if endsLine {
				row, column = row+1, 0
			}
		}
	}
	for ; row < len(lines); row, column = row+1, 0 {
		spans[row] = appendSpan(spans[row], Span{Text: lines[row][column:]})
	}
	return spans
}

// tokens returns the tokens of the start of the source. It stops at one that is not the source's next text,
// because a reviewer must see the code as it is, whatever a lexer makes of it.
func (h Highlighter) tokens(source string) (tokens []chroma.Token) {
	if h.lexer == nil || source == "\n" {
		return nil
	}
	defer func() { _ = recover() }() // Chroma reports a fault in a lexer's rules by panicking.
	next, err := h.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source)
	if err != nil {
		return nil
	}
	for time.Now().Before(h.deadline) {
		token := next()
		rest, isNext := strings.CutPrefix(source, token.Value)
		if token == chroma.EOF || !isNext {
			break
		}
		tokens = append(tokens, token)
		source = rest
	}
	return tokens
}

func appendSpan(spans []Span, next Span) []Span {
	last := len(spans) - 1
	switch {
	case next.Text == "":
		return spans
	case last >= 0 && spans[last].Class == next.Class:
		spans[last].Text += next.Text
		return spans
	default:
		return append(spans, next)
	}
}

func classOf(t chroma.TokenType) Class {
	switch {
	case t == chroma.KeywordConstant || t.InSubCategory(chroma.LiteralNumber):
		return Constant
	case t.InCategory(chroma.Keyword) || t == chroma.OperatorWord:
		return Keyword
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.LiteralString):
		return String
	case t == chroma.NameFunction || t == chroma.NameClass || t == chroma.NameTag || t == chroma.NameDecorator:
		return Name
	default:
		return ""
	}
}
