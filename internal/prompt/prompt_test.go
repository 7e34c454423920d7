package prompt

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

func TestTheContextHasEverySectionInOrder(t *testing.T) {
	card := task.Task{
		Settings: task.Settings{Title: "Index", Body: "Do it"},
		State:    task.State{Status: task.Running, Attempts: 2},
	}
	parent := task.Parent{
		Ref:     task.Ref{ID: "t_0000000a", Title: "Export", Status: task.Done},
		Handoff: task.Handoff{Summary: "12 rows", Metadata: json.RawMessage(`{"rows":12}`)},
	}
	rest := Build(task.History{
		Card:     task.Card{Task: card},
		Runs:     []task.Run{{Attempt: 1, Outcome: task.Crashed, Error: "exit 1: boom"}, {Attempt: 2}},
		Comments: []task.Comment{{Author: "admin", Body: "use schema 2", CreatedAt: time.Unix(1803873600, 0)}},
		Parents:  []task.Parent{parent},
	}, task.DefaultPolicy())
	if strings.Contains(rest, "Attempt 2:") {
		t.Error("the open run is listed as an earlier attempt")
	}
	for _, want := range []string{
		"Index", "attempt 2", "andon worker complete", "Do it",
		"Attempt 1: crashed", "exit 1: boom", "use schema 2", "Export", "12 rows", `{"rows":12}`,
	} {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Fatalf("%q is missing, or out of order", want)
		}
		rest = after
	}
}

func TestALongContextIsCutOldestFirst(t *testing.T) {
	var h task.History
	for i := range 100 {
		body := fmt.Sprintf("start-%d %s end-%[1]d", i, strings.Repeat("x", 20_000))
		h.Comments = append(h.Comments, task.Comment{Body: body})
	}
	got := Build(h, task.DefaultPolicy())
	for part, want := range map[string]bool{
		"start-0 ": false, "older cut": true, "start-98 ": true, "end-98": false, "[cut]": true, "end-99": true,
	} {
		if strings.Contains(got, part) != want {
			t.Errorf("having %q should be %v", part, want)
		}
	}
	if len(got) > maxSectionBytes+2000 {
		t.Errorf("the context has %d bytes", len(got))
	}
}

func TestEveryEntryIsWholeInTheContextOrAmongTheCutOnes(t *testing.T) {
	var h task.History
	for i := range 40 {
		words := "done"
		if i >= 3 {
			words = strings.Repeat("done ", 1000)
		}
		id := task.ID(fmt.Sprintf("t_%08d", i))
		parent := task.Parent{Ref: task.Ref{ID: id}, Handoff: task.Handoff{Summary: words}, Branch: "andon/fix"}
		h.Parents = append(h.Parents, parent)
		h.Comments = append(h.Comments, task.Comment{Author: string(id), Body: words})
	}
	all := Build(h, task.DefaultPolicy()) + CutEntries(h)
	comments := entries(h.Comments, func(c task.Comment) string { return commentEntry(c, nil) })
	for _, entry := range append(entries(h.Parents, parentEntry), comments...) {
		if n := strings.Count(all, entry); n != 1 {
			t.Errorf("%.60q is there %d times", entry, n)
		}
	}
	if cut := CutEntries(task.History{Comments: h.Comments[:5]}); cut != "" {
		t.Errorf("a short history has the cut entries %.60q", cut)
	}
}
