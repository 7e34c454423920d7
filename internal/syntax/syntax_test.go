package syntax

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestCommonLanguagesHaveColours(t *testing.T) {
	for path, want := range map[string]Span{
		"cmd/main.go": {Keyword, "return"},
		"totals.py":   {Keyword, "return"},
		"app.tsx":     {Keyword, "return"},
		"app.js":      {Keyword, "return"},
		"lib.rs":      {Keyword, "return"},
		"Main.java":   {Keyword, "return"},
		"index.php":   {Keyword, "return"},
		"cart.rb":     {Keyword, "return"},
		"main.c":      {String, `"a"`},
		"run.sh":      {String, `"a"`},
		"notes.xyz":   {"", `return "a";`},
	} {
		if got := New(path, time.Hour).Lines([]string{`return "a";`})[0]; !slices.Contains(got, want) {
			t.Errorf("%s has %q, want %q among them", path, got, want)
		}
	}
}

func TestAStringKeepsItsColourOnItsNextLine(t *testing.T) {
	got := New("a.go", time.Hour).Lines([]string{"x := `one", "", "two`"})
	if len(got[1]) != 0 || !slices.Equal(got[2], []Span{{String, "two`"}}) {
		t.Errorf("got %q", got)
	}
}

func TestNothingIsColouredAfterTheDeadline(t *testing.T) {
	got := New("a.go", 0).Lines([]string{"return 1"})
	if !slices.Equal(got[0], []Span{{"", "return 1"}}) {
		t.Errorf("got %q", got)
	}
}

func TestNoLexerChangesTheCodeOrLoops(t *testing.T) {
	lines := []string{
		"", `<a href="x">{{ é }}</a> /* open`, "\tif x: 'y # z",
		"a\rb \xff", "<script>f(1)</script>", "",
	}
	for _, lexer := range registry().Lexers {
		for i, spans := range (Highlighter{lexer, time.Now().Add(time.Hour)}).Lines(lines) {
			var joined strings.Builder
			for _, span := range spans {
				joined.WriteString(span.Text)
			}
			if joined.String() != lines[i] {
				t.Errorf("%s turns %q into %q", lexer.Config().Name, lines[i], joined.String())
			}
		}
	}
}
