package logtext

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"andon/internal/text"
)

func decode(output string) Line {
	var decoder Decoder
	return slices.Concat(slices.Collect(decoder.Lines(output))...)
}

func TestTheLastTextHasTheStyleThatItsEscapesGive(t *testing.T) {
	for escapes, want := range map[string]Style{
		"\x1b[31m":                     {Foreground: "red"},
		"\x1b[01;92m":                  {Foreground: "green", Bold: true},
		"\x1b[1;3;4;33;44m\x1b[22;49m": {Foreground: "yellow", Italic: true, Underline: true},
		"\x1b[31ma\nb\r":               {Foreground: "red"},
		"\x1b[31m\x1b[m":               {},
		"\x1b[31m\x1b[2K\x1b[1A":       {Foreground: "red"},
		"\x1b[38;5;196;1m":             {Foreground: "red", Bold: true},
		"\x1b[48;2;0;0;255;4m":         {Background: "blue", Underline: true},
		"\x1b[38:2::0:255:0m":          {Foreground: "green"},
		"\x1b[58;5;1m":                 {},
		"\x1b[38;2;1m":                 {},
		"\x1b[90m":                     {Foreground: "grey"},
		"\x1b[30;47;8;5m":              {},
	} {
		line := decode(escapes + "x")
		if got := line[len(line)-1]; got.Text != "x" || got.Style != want {
			t.Errorf("%q gives %+v", escapes, got)
		}
	}
}

func TestALineIsShownInFewParts(t *testing.T) {
	output := strings.Repeat("\x1b[31ma\x1b[32mb", 400) + "\x1b[34m\nc"
	line := decode(output)
	want := Line{{Text: strings.Repeat("ab", 400) + "\n"}, {Text: "c", Style: Style{Foreground: "blue"}}}
	if !slices.Equal(line, want) {
		t.Errorf("the output has %d spans, and ends with %+v", len(line), line[len(line)-1])
	}
	result, err := Search(strings.NewReader(output), "a", 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	if found := result.Lines[0].Line; len(found) > 2*maxSpans || found.String() != strings.Repeat("ab", 400) {
		t.Errorf("the match has %d spans: %s", len(found), found)
	}
}

// The lines of a run's error are found by their plain text, so colours must never change that.
func FuzzALineIsItsPlainText(f *testing.F) {
	for _, seed := range []string{
		"a\x1b[31mb\r\nc\rd",
		"\x1b]0;title\x1b[31m\x07é", "\xe6\x1b[1m\x94\xaf", "\x1b[\x1b[31m1m", "\u009b1m\x00\x7f",
	} {
		f.Add(seed, "e")
	}
	f.Fuzz(func(t *testing.T, output, sought string) {
		if got, want := decode(output).String(), text.Plain(output); got != want {
			t.Errorf("the text is %q, want %q", got, want)
		}
		result, _ := Search(strings.NewReader(output), sought, 0, 5)
		for _, line := range result.Lines {
			if !utf8.ValidString(line.Line.String()) {
				t.Errorf("a character was split in %q", line.Line.String())
			}
		}
	})
}

// describe writes each line after its number, with brackets around what was found.
func describe(result Result) string {
	var lines []string
	for _, line := range result.Lines {
		s := fmt.Sprint(line.Number, ":")
		for _, span := range line.Line {
			if span.Found {
				span.Text = "[" + span.Text + "]"
			}
			s += span.Text
		}
		lines = append(lines, strings.ReplaceAll(s, "][", ""))
	}
	return strings.Join(lines, " ")
}

func TestASearchShowsAPageOfMatchesAmongTheirNeighbours(t *testing.T) {
	const output = "a\nb\nc\nx\nd\nx x\ne\nf\ng\nh\ri\nj\nx"
	for _, c := range []struct {
		skip, n int
		want    string
	}{
		{0, 9, "2:b 3:c 4:[x] 5:d 6:[x] [x] 7:e 8:f 11:i 12:j 13:[x]"},
		{0, 1, "2:b 3:c 4:[x] 5:d"},
		{1, 1, "5:d 6:[x] [x] 7:e 8:f"},
		{3, 1, ""},
	} {
		result, err := Search(iotest.OneByteReader(strings.NewReader(output)), "X", c.skip, c.n)
		if got := describe(result); err != nil || got != c.want || result.Total != 3 {
			t.Errorf("%+v gives %q of %d: %v", c, got, result.Total, err)
		}
	}
	result, _ := Range(strings.NewReader(output), "x", 3, 2)
	if got := describe(result); got != "3:c 4:[x]" || result.Total != 13 {
		t.Errorf("the range is %q of %d", got, result.Total)
	}
}

func TestASearchHighlightsWhatWasWritten(t *testing.T) {
	for _, c := range [][3]string{
		{"Le CAFÉ est", "cafe", "1:Le [CAFÉ] est"},
		{"cafe\u0301s", "café", "1:[cafe\u0301]s"},
		{"Straße 1", "STRASSE", "1:[Straße] 1"},
		{"修复支付服务", "支付", "1:修复[支付]服务"},
		{"con\x1b[31mnect\x1b[0med", "onnecte", "1:c[onnecte]d"},
		{"\x1b[31mred", "31m", ""},
		{"a.c abc", "a.c", "1:[a.c] abc"},
	} {
		if result, _ := Search(strings.NewReader(c[0]), c[1], 0, 1); describe(result) != c[2] {
			t.Errorf("%q in %q gives %q", c[1], c[0], describe(result))
		}
	}
}

func TestALongLineIsCutAroundItsMatch(t *testing.T) {
	filler := strings.Repeat("支", 100_000)
	result, _ := Search(strings.NewReader(filler+"needle"+filler), "needle", 0, 1)
	got := describe(result)
	if !strings.HasPrefix(got, "1:…支") || !strings.Contains(got, "[needle]") || len(got) > 2*maxLineBytes {
		t.Errorf("the line has %d bytes: %.100s", len(got), got)
	}
}

func TestASearchReportsALogThatCannotBeRead(t *testing.T) {
	if _, err := Search(iotest.ErrReader(io.ErrUnexpectedEOF), "x", 0, 1); err == nil {
		t.Error("there is no error")
	}
}
