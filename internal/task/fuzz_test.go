package task

import (
	"fmt"
	"testing"
	"time"
	"unicode/utf8"

	"andon/internal/fault"
	"andon/internal/text"
)

func FuzzADurationIsInRangeAndReadsBackAsItIsShown(f *testing.F) {
	for _, seed := range []string{"90", "1h30m", "1.5d", "1d 2h", "-1s", "1e9", "99999999999999999999d", ".5 min"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		d, err := ParseDuration("it", typed)
		if err != nil {
			wantRefusal(t, err, fault.Invalid, "it ")
			return
		}
		if again, err := ParseDuration("it", text.Exact(d)); d < time.Millisecond || d > longest || again != d {
			t.Fatalf("%q is %v, and %q is %v, %v", typed, d, text.Exact(d), again, err)
		}
	})
}

func FuzzAnyOutputGivesOneLineAndACauseWithoutItsIDs(f *testing.F) {
	for _, seed := range []string{"error: x\n\tat a.b(c.js:1)\n", "\x1b[1mfatal:\x1b[0m\r\n  ", "panic:\n", "\xff pid "} {
		f.Add(seed, uint32(1), uint32(0xdeadbeef))
	}
	f.Fuzz(func(t *testing.T, output string, one, other uint32) {
		line := TellingLine(output)
		if line != text.Line(line) || utf8.RuneCountInString(line) > longestEvidence {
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
