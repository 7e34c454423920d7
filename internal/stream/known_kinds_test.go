package stream

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"andon/internal/fault"
)

func subscribeTo(streams, kinds string) Action {
	settings := webhookSettings()
	settings.Filter = Filter{Streams: strings.Fields(streams), Kinds: strings.Fields(kinds)}
	return Subscribe("a", settings, StartNow, "", "")
}

func TestTheKindsAllSelectEveryKind(t *testing.T) {
	for _, streams := range []string{"board", "orders"} {
		created := newTestSub(t, HaltOnFailure).do(subscribeTo(streams, "all"))
		edited := newTestSub(t, HaltOnFailure).do(subscribeTo(streams, "created"))
		edited.edit(func(s *Settings) { s.Kinds = []string{" All"} })
		if len(created.Kinds) > 0 || len(edited.Kinds) > 0 {
			t.Errorf("on %s the kinds are %q and %q", streams, created.Kinds, edited.Kinds)
		}
	}
}

func TestAKindThatCanNeverMatchIsRefusedWithWhatToUse(t *testing.T) {
	for _, c := range []struct{ streams, kinds, message string }{
		{"board", "Completed", `"Completed" never occurs on board: use completed`},
		{"board", "created complete", `"complete" never occurs on board: use completed`},
		{"board", "done", "use approved, archived, assigned"},
		{"board", "attention/raised", "it is on the stream system"},
		{"board system", "order/*", "never occurs on board or system"},
		{"system", "expired", "use watchdog/expired"},
	} {
		wantError(t, newTestSub(t, HaltOnFailure).try(subscribeTo(c.streams, c.kinds)), fault.Invalid, c.message)
		edit := editing(func(s *Settings) { s.Filter = Filter{strings.Fields(c.streams), strings.Fields(c.kinds)} })
		wantError(t, newTestSub(t, HaltOnFailure).try(edit), fault.Invalid, c.message)
	}
	_, err := Watchdog{Name: "w", Stream: Board, After: "claim"}.Clean()
	wantError(t, err, fault.Invalid, `after "claim" never occurs on board: use claimed`)
}

func TestAKindThatMayMatchIsAccepted(t *testing.T) {
	for streams, kinds := range map[string]string{
		"board":        "completed gave_up time* *",
		"board system": "crashed profile/*",
		"board orders": "Completed",
		"board*":       "anything",
		"imported":     "anything",
	} {
		if got := newTestSub(t, HaltOnFailure).do(subscribeTo(streams, kinds)).Kinds; strings.Join(got, " ") != kinds {
			t.Errorf("%s on %s is stored as %q", kinds, streams, got)
		}
	}
}

func TestAStoredFilterSurvivesAnEditOfSomethingElse(t *testing.T) {
	for _, stored := range []Filter{{[]string{Board}, []string{"Completed"}}, {[]string{"cache"}, []string{"all"}}} {
		sub := newTestSub(t, HaltOnFailure)
		sub.Filter = stored
		if sub.edit(func(s *Settings) { s.BatchSize = 5 }); !sub.Equal(stored) {
			t.Errorf("%v became %v", stored, sub.Filter)
		}
	}
}

// A kind that is declared but not listed would be refused in a filter, although Andon writes it.
func TestEveryDeclaredKindIsKnown(t *testing.T) {
	declaration := regexp.MustCompile(`\b(EventKind|SystemEventKind|GuardEvent) += "(.+?)"`)
	files, err := filepath.Glob("../*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared int
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			declared++
			name := System
			if match[1] == "EventKind" {
				name = Board
			}
			if !slices.Contains(knownKinds[name], match[2]) {
				t.Errorf("add %s to the list below its declaration in %s", match[2], file)
			}
		}
	}
	if declared == 0 {
		t.Error("no declaration was found")
	}
}
