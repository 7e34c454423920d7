package task

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"
)

func TestTheContextTellsTheWholeStoryInOrder(t *testing.T) {
	l := newLife(t, Draft{Settings: Settings{Title: "Index", Body: "Do it"}}).run(crash).start()
	rest := History{
		Card:     Card{Task: l.Task},
		Runs:     append(l.runs, *l.Run),
		Comments: []Comment{{"admin", "use schema 2", epoch}},
		Parents:  []Parent{{Ref: Ref{"t_0000000a", "Export", Done}, Handoff: Handoff{Summary: "12 rows", Metadata: json.RawMessage(`{"rows":12}`)}}},
	}.Context(l.Policy)
	if strings.Contains(rest, "Attempt 2:") {
		t.Error("the open run is listed as an earlier attempt")
	}
	for _, want := range []string{"Index", "attempt 2", "andon worker complete", "Do it", "Attempt 1: crashed", "exit 1: boom", "use schema 2", "Export", "12 rows", `{"rows":12}`} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing, or out of order", want)
		}
	}
}

func TestALongContextIsCutOldestFirst(t *testing.T) {
	var h History
	for i := range 100 {
		h.Comments = append(h.Comments, Comment{Body: fmt.Sprintf("start-%d %s end-%[1]d", i, strings.Repeat("x", 20_000))})
	}
	got := h.Context(testPolicy())
	for words, want := range map[string]bool{"start-0 ": false, "older cut": true, "start-98 ": true, "end-98": false, "[cut]": true, "end-99": true} {
		if strings.Contains(got, words) != want {
			t.Errorf("having %q should be %v", words, want)
		}
	}
	if len(got) > sectionBudget+2000 {
		t.Errorf("the context has %d bytes", len(got))
	}
}

func TestAProgramSeesOnlyWhatItsProfilePasses(t *testing.T) {
	p := Program{PassEnv: []string{"AWS_*", "ONE"}, Env: map[string]string{"TZ": "UTC"}}
	got := p.Environment([]string{"PATH=/bin", "LC_ALL=C", "TZ=CET", "AWS_REGION=a=b", "ONE=1", "ONE_MORE=2", "ANDON_TOKEN=x"})
	if want := map[string]string{"PATH": "/bin", "LC_ALL": "C", "TZ": "UTC", "AWS_REGION": "a=b", "ONE": "1"}; !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestDurations(t *testing.T) {
	const refused = 0
	for s, want := range map[string]time.Duration{
		"90": 90 * time.Second, "0.5": 500 * time.Millisecond, "30m": 30 * time.Minute, " 2H ": 2 * time.Hour,
		"1d": 24 * time.Hour, "1.5d": 36 * time.Hour, "1d2h": 26 * time.Hour, "1 h 30 min": 90 * time.Minute,
		"soon": refused, "": refused, "0": refused, "-5": refused, "-1h": refused, "1d5": refused, "1 2": refused,
		"1d-1h": refused, "NaN": refused, "1e3": refused, "99999999d": refused, "99999999999999999999": refused,
	} {
		if got, err := ParseDuration("max_runtime", s); got != want || (err != nil) != (want == refused) {
			t.Errorf("%q gives %v, %v; want %v", s, got, err, want)
		}
	}
}
