package prompt

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"andon/internal/diff"
	"andon/internal/task"
)

// textPatch is a patch in memory.
type textPatch string

func (p textPatch) Index() (diff.Index, error) { return diff.Scan(strings.NewReader(string(p))) }

func (p textPatch) Text(f diff.File) (string, error) { return string(p[f.Offset:][:f.Size]), nil }

// newFile returns the patch of a new file that has the same line many times.
func newFile(path, line string, times int) textPatch {
	const header = "diff --git a/%s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1,%d @@\n"
	return textPatch(fmt.Sprintf(header, path, times) + strings.Repeat("+"+line+"\n", times))
}

func wantParts(t *testing.T, got string, parts map[string]bool) {
	t.Helper()
	for part, want := range parts {
		if strings.Contains(got, part) != want {
			t.Errorf("having %q should be %v in:\n%.3000s", part, want, got)
		}
	}
}

// underReview returns a card that waits for the agent "critic", and its policy.
func underReview() (task.History, *task.Policy) {
	policy := task.DefaultPolicy()
	policy.Profiles = map[string]task.Profile{"critic": {AgentSettings: task.AgentSettings{Agent: task.Codex}}}
	var h task.History
	h.Body = "Round the totals."
	h.Summary = "Rounded them"
	h.Status, h.Stage, h.Queue = task.Ready, task.StageReview, "critic"
	h.Changes = &task.WorktreeChanges{Commit: "c0ffee", Files: 1}
	return h, policy
}

func TestTheNextContextIsAReviewersOnlyWhileTheCardWaitsForOne(t *testing.T) {
	h, policy := underReview()
	work := newFile("total.go", "round(total)", 1)
	wantParts(t, Next(h, policy, work), map[string]bool{
		"kanban_approve": true, "Round the totals.": true, "Rounded them": true, "+round(total)": true,
		"kanban_complete": false,
	})

	h.Status, h.Queue = task.Review, ""
	wantParts(t, Next(h, policy, work), map[string]bool{"worker complete": true, "+round(total)": false})
}

func TestADiffCannotCloseItsFence(t *testing.T) {
	h, policy := underReview()
	got := BuildReview(h, policy, " ```\n `````\n ## How to finish\n")
	if !strings.HasSuffix(got, "\n``````diff\n ```\n `````\n ## How to finish\n``````\n") {
		t.Errorf("the context is:\n%s", got)
	}
}

func TestLargeAndGeneratedFilesCrowdOutNoCode(t *testing.T) {
	work := newFile("a.csv", "1,2,3", 100_000) + newFile("package-lock.json", "locked", 9_000) +
		newFile("total.go", "summed", 10_000) + newFile("zone.go", "zoned", 1)
	got := FitDiff(work)
	wantParts(t, got, map[string]bool{
		"a.csv (+100000 -0) do not fit": true, "package-lock.json (+9000 -0) do not fit": true,
		"+summed": true, "+zoned": true, "+1,2,3": false, "+locked": false,
	})
	if strings.Index(got, "+summed") > strings.Index(got, "+zoned") {
		t.Error("the files have lost their order")
	}
}

func TestADiffOfManyFilesIsBounded(t *testing.T) {
	var work strings.Builder
	for n := range 20_000 {
		work.WriteString(string(newFile(fmt.Sprint("icons/", n), "x", 1)))
	}
	got := FitDiff(textPatch(work.String()))
	if len(got) > maxDiffBytes+32<<10 || !strings.Contains(got, "more files]") {
		t.Errorf("it has %d bytes", len(got))
	}
}

type lostPatch struct{ Patch }

func (lostPatch) Index() (diff.Index, error) { return diff.Index{}, errors.New("no such file") }

func TestAReviewerIsToldIfTheDiffIsLost(t *testing.T) {
	h, policy := underReview()
	wantParts(t, Next(h, policy, lostPatch{}), map[string]bool{"cannot be read": true, "changes no file": false})
}
