package templates

import (
	"strings"
	"testing"
)

func renderMarkdown(t testing.TB, source string) string {
	t.Helper()
	var out strings.Builder
	if err := markdown(source).Render(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// slowMarkdown has sources that take time, or give HTML, out of all proportion to their size.
var slowMarkdown = map[string]string{
	"open links":      strings.Repeat("[a](", 16000),
	"open addresses":  strings.Repeat("[a](", 2400) + strings.Repeat("a", 54000),
	"nested brackets": strings.Repeat("[", 32000) + strings.Repeat("]", 32000),
	"emphasis":        strings.Repeat("*a_ ", 16000),
	"nested quotes":   strings.Repeat(">", 64000) + "a",
	"nested lists":    strings.Repeat("- ", 16000) + "a" + strings.Repeat("\n", 32000),
	"open lists":      strings.Repeat("- ", 50) + "a" + strings.Repeat("\n", 64000),
	"open code":       strings.Repeat("\\``", 400) + strings.Repeat("a\n", 30000),
	"a sparse table":  strings.Repeat("a|", 900) + "\n" + strings.Repeat("-|", 900) + "\n" + strings.Repeat("a\n", 900),
}

func TestMarkdownThatIsSlowToParseIsShownAsText(t *testing.T) {
	for name, source := range slowMarkdown {
		got := renderMarkdown(t, source+"\n\n<b>")
		if !strings.HasPrefix(got, `<p class="prose-text">`) || !strings.HasSuffix(got, "&lt;b&gt;</p>") {
			t.Errorf("%s gives %.100s", name, got)
		}
	}
}

func TestALongOrdinaryMessageIsStillMarkdown(t *testing.T) {
	section := "## Done\n\n- **a** `b_c` [d](http://e)\n    - f\n\n| g | h |\n|---|--:|\n| 1 | 2 |\n\n" +
		strings.Repeat("-", 100) + "\n\n"
	got := renderMarkdown(t, strings.Repeat(section, 400))
	for _, part := range []string{"<h2>Done</h2>", "<strong>a</strong>", `<td align="right">2</td>`, "<hr>"} {
		if n := strings.Count(got, part); n != 400 {
			t.Errorf("%s is there %d times", part, n)
		}
	}
}

func TestMarkdownHidesNoWords(t *testing.T) {
	for source, want := range map[string]string{
		`[a](http://x "<words>")`:         `<a href="http://x">a</a> (&lt;words&gt;)`,
		`![a](http://x "words")`:          `<a href="http://x">Image a</a> (words)`,
		"[](http://x/words)":              `> http://x/words</a>`,
		"[&#32;](http://x/words)":         ` http://x/words</a>`,
		"[](<some words>)":                "<p>[](some words)</p>",
		"[a](<http://x some words>)":      "<p>[a](http://x some words)</p>",
		"handlers[*i*](request)":          "<p>handlers[<em>i</em>](request)</p>",
		"[a](javascript:alert(1))":        "<p>[a](javascript:alert(1))</p>",
		"```sh some words\nx\n```":        "<p>sh some words</p>\n<pre>",
		"```words":                        "<p>words</p>",
		"|a|\n|-|\n| b | some | <words>|": "<td>b | some | &lt;words&gt;</td>",
		"|a|\n|-|\n|| words":              "<td> | words</td>",
	} {
		if got := renderMarkdown(t, source); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q in it", source, got, want)
		}
	}
}

func TestOrdinaryMarkdownGainsNoWords(t *testing.T) {
	got := renderMarkdown(t, "[Q&A](https://x)\n\n```c++\nx\n```\n\n|a|b|\n|-|-|\n| `c\\|d` | e |\n|f|")
	for _, want := range []string{`<p><a href="https://x">Q&amp;A</a></p>` + "\n<pre>", "<td>e</td>", "<td></td>"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
