package text

import (
	"strings"
	"testing"
)

func TestNothingInALineOfCodeIsHidden(t *testing.T) {
	for line, want := range map[string]string{
		"\tcafé":                   "\tcafé",
		"a\x1b]rm -rf\rb\xff":      "a<U+001B>]rm -rf<U+000D>b\uFFFD",
		"a\u3164\U000e0101":        "a<U+3164><U+E0101>",
		"/*\u202e*/":               "/*<U+202E>*/",
		strings.Repeat("é", 5_003): strings.Repeat("é", 5_000) + "… [6 more bytes]",
	} {
		if got := CodeLine(line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVerbatimHidesNothing(t *testing.T) {
	for s, want := range map[string]string{
		"\tcafé\nمی\u200cخواهم": "\tcafé\nمی\u200cخواهم",
		"a\x1b]rm\rb":           "a<U+001B>]rm<U+000D>b",
		"a\u3164\U000e0101":     "a<U+3164><U+E0101>",
		"a\ue000\u0378":         "a<U+E000><U+0378>",
	} {
		if got := Verbatim(s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
