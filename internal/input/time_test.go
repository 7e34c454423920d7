package input

import (
	"strings"
	"testing"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

func TestDurationAcceptsOnlyPositiveDurationsInRange(t *testing.T) {
	const refused = 0
	for s, want := range map[string]time.Duration{
		"90": 90 * time.Second, "0.5": 500 * time.Millisecond, "30m": 30 * time.Minute, " 2H ": 2 * time.Hour,
		"1d": 24 * time.Hour, "1.5d": 36 * time.Hour, "1d2h": 26 * time.Hour, "1 h 30 min": 90 * time.Minute,
		"soon": refused, "": refused, "0": refused, "-5": refused, "-1h": refused, "1d5": refused, "1 2": refused,
		"1d-1h": refused, "NaN": refused, "1e3": refused, "99999999d": refused, "99999999999999999999": refused,
	} {
		if got, err := Duration("max_runtime", s); got != want || (err != nil) != (want == refused) {
			t.Errorf("%q gives %v, %v; want %v", s, got, err, want)
		}
	}
}

func FuzzADurationIsInRangeAndSurvivesFormattingAndParsing(f *testing.F) {
	for _, seed := range []string{"90", "1h30m", "1.5d", "1d 2h", "-1s", "1e9", "99999999999999999999d", ".5 min"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		d, err := Duration("it", typed)
		if err != nil {
			if fault.CodeOf(err) != fault.Invalid || !strings.Contains(err.Error(), "it ") {
				t.Fatalf("%q is refused with %v", typed, err)
			}
			return
		}
		again, err := Duration("it", text.ExactDuration(d))
		if d < time.Millisecond || d > maxDuration || again != d {
			t.Fatalf("%q is %v, and %q is %v, %v", typed, d, text.ExactDuration(d), again, err)
		}
	})
}
