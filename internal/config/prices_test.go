package config

import (
	"strings"
	"testing"

	"andon/internal/task"
)

// pricesFile returns a file whose fourth line is the key prices, with each of the given lines below it.
func pricesFile(lines ...string) string {
	return strings.Join(append([]string{"profiles:\n  a:\n    agent: codex\n    prices:"}, lines...), "\n      ")
}

func TestCachedInputCostsAsMuchAsInputUnlessItHasAPrice(t *testing.T) {
	for file, want := range map[string]task.USD{
		pricesFile("input: 2", "output: 0"):                    2 * task.Dollar,
		pricesFile("input: 2", "output: 0", "cached_input: 0"): 0,
	} {
		got := *mustParse(t, file).Policy.Profiles["a"].Prices
		if got != (task.Prices{Input: 2 * task.Dollar, CachedInput: want}) {
			t.Errorf("%q gives %+v", file, got)
		}
	}
}

func TestABadPriceIsRefusedWithItsLine(t *testing.T) {
	for _, price := range []string{"-1", "cheap", "NaN", ".nan", "inf", "1,25", "[1]", "1e400", "20000", "0.000002"} {
		wantParseError(t, pricesFile("input: 2", "output: "+price), "line 6: profiles.a.prices.output")
	}
	wantParseError(t, pricesFile("input: 2", "outputs: 8"), "line 6: unknown key", "cached_input, input, output")
	wantParseError(t, pricesFile("input: 2"), "line 5: profiles.a.prices is incomplete")
	wantParseError(t, pricesFile("input:", "output: 8"), "line 5: profiles.a.prices is incomplete")
	wantParseError(t, pricesFile("{}"), "line 5: profiles.a.prices is incomplete")
	wantParseError(t, pricesFile("3"), "line 5: profiles.a.prices must be a mapping")
	wantParseError(t, pricesFile(), "line 4: profiles.a.prices is empty")
}
