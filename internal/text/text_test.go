package text

import (
	"testing"
	"time"
)

func TestPlainRemovesEscapesAndControlCharacters(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\tand é 漢\n":    "red\tand é 漢\n",
		"\x1b]0;title\x07text":               "text",
		"\x1b]8;;http://x\x1b\\link":         "link",
		"\x1b]never ends\nnext line":         "\nnext line",
		"bell\a back\b null\x00 csi\u009b2J": "bell back null csi2J",
		"a\r\nb\rc":                          "a\nb\nc",
		"bad \xff byte":                      "bad \uFFFD byte",
	} {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestFormatting(t *testing.T) {
	now := time.Unix(1e9, 0)
	for _, c := range []struct{ got, want string }{
		{Truncate("ééééé", 5), "ééééé"},
		{Truncate("éééééé", 5), "éééé…"},
		{SingleLine(" a\n\tb "), "a b"},
		{QuoteTitle("Fix\n\x1b[31mthe index", 8), "“Fix the…”"},
		{QuoteForShell("it's $HOME"), `'it'\''s $HOME'`},
		{Capitalize("élan"), "Élan"},
		{Capitalize("stopped. Try again"), "Stopped. Try again"},
		{Capitalize("config.yaml has no hooks"), "config.yaml has no hooks"},
		{Capitalize("t_3fa9c2d1 is blocked"), "t_3fa9c2d1 is blocked"},
		{Capitalize("sso:maya is a viewer"), "sso:maya is a viewer"},
		{Capitalize("error: none"), "Error: none"},
		{RoughDuration(119 * time.Minute), "1 h"},
		{ExactDuration(25*time.Hour + 1500*time.Millisecond), "1 d 1 h 1 s 500 ms"},
		{Relative(now.Add(8*time.Second), now), "in 8 s"},
		{Relative(now.Add(-time.Minute), now), "1 min ago"},
		{Count(1, "card"), "1 card"},
		{Count(1_002_003, "card"), "1,002,003 cards"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestSmallAmountsKeepTheirDigits(t *testing.T) {
	for amount, want := range map[float64]string{
		0: "$0.00", 0.00002: "$0.000020", 0.0045: "$0.0045", 0.036: "$0.0360", 0.41: "$0.41", 12.3456: "$12.35",
	} {
		if got := Dollars(amount); got != want {
			t.Errorf("%v is written as %s, want %s", amount, got, want)
		}
	}
}
