package task

import (
	"fmt"
	"testing"
	"unicode/utf8"

	"andon/internal/logscan"
	"andon/internal/text"
)

func FuzzAnyOutputGivesOneErrorLineAndACauseThatIgnoresCardIDs(f *testing.F) {
	for _, seed := range []string{
		"error: x\n\tat a.b(c.js:1)\n", "\x1b[1mfatal:\x1b[0m\r\n  ", "panic:\n", "\xff pid ",
	} {
		f.Add(seed, uint32(1), uint32(0xdeadbeef))
	}
	f.Fuzz(func(t *testing.T, output string, one, other uint32) {
		line := logscan.ErrorLine(output)
		if line != text.SingleLine(line) || utf8.RuneCountInString(line) > logscan.MaxErrorLine {
			t.Fatalf("the line is %q", line)
		}
		cause := func(id uint32) Cause {
			return causeOfFailure(Crashed, fmt.Sprintf("%s; card t_%08x", line, id), "/work", "")
		}
		if cause(one) != cause(other) {
			t.Fatalf("the id changes the cause of %q", line)
		}
	})
}
