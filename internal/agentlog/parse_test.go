package agentlog

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestParseSplitsALogIntoItsEntries(t *testing.T) {
	log := `    the end of an earlier result
[conversation c1, a model]
│ First,
│
│     indented
→ Bash make
    failed: exit 2
    → not a call

    not its result
[1, 2, 3]
["a", "b c"]
[INFO] built [3 files]
[andon: running the check: [ -e ok ]]

│ One
→ Read a.go
[conversation 019c]
`
	want := []Entry{
		{Output, 0, []string{"    the end of an earlier result"}},
		{Note, 1, []string{"conversation c1, a model"}},
		{Message, 2, []string{"First,", "", "    indented"}},
		{Call, 5, []string{"Bash make", "failed: exit 2", "→ not a call"}},
		{Output, 9, []string{"    not its result", "[1, 2, 3]", `["a", "b c"]`, "[INFO] built [3 files]"}},
		{Note, 13, []string{"running the check: [ -e ok ]"}},
		{Message, 15, []string{"One"}},
		{Call, 16, []string{"Read a.go"}},
		{Note, 17, []string{"conversation 019c"}},
	}
	if got := Parse(slices.Collect(strings.Lines(log))); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAResultThatStartsWithTheMarkHasFailed(t *testing.T) {
	for log, want := range map[string]bool{
		"→ Bash x\n    failed":             true,
		"→ Bash x\n    failed: no":         true,
		"→ Bash x\n    failed_tests.txt":   false,
		"→ Bash x\n    ok\n    failed: no": false,
		"→ failed: no":                     false,
		"│ a\n│ failed: no":                false,
	} {
		if got := Parse(strings.Split(log, "\n"))[0].Failed(); got != want {
			t.Errorf("Failed is %t for %q", got, log)
		}
	}
}

func FuzzParseKeepsEveryLineThatHasText(f *testing.F) {
	f.Add("│ a\n\n│ b\n→ c\n    d\n[e f]\ng\n\n")
	f.Fuzz(func(t *testing.T, log string) {
		lines := strings.Split(log, "\n")
		left := slices.Clone(lines)
		for _, entry := range Parse(lines) {
			for i, text := range entry.Lines {
				if !strings.Contains(lines[entry.Start+i], text) {
					t.Fatalf("line %d is %q, not %q", entry.Start+i, lines[entry.Start+i], text)
				}
				left[entry.Start+i] = ""
			}
		}
		if lost := strings.Join(left, ""); lost != "" {
			t.Fatalf("%q is in no entry", lost)
		}
	})
}
