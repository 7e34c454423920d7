package web

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAPageOfAHugeDiffStaysSmallAndAnUpdateHasNoCode(t *testing.T) {
	f := newReviewFixture(t, task.LandMerge)
	var patch strings.Builder
	patch.WriteString(patchOf("a.lock", slices.Repeat([]string{"pinned"}, 1_200)...))
	for i := range 5_000 {
		patch.WriteString(patchOf(fmt.Sprintf("src/f%04d.go", i), "return <nil>"))
	}
	page, run := f.createReview("Rename", patch.String())

	first := f.send("GET "+page, "").want(200, "5,001 files", "Files 1–100 of 5,001", `"keyword">return</span> &lt;`)
	first.wantNone("pinned", "f0099")
	f.send("GET "+first.linkURL("Next files"), "").want(200, "Files 101–200", "f0099").wantNone("f0098")
	f.send("GET "+page+"?path=f4999", "").want(200, "Files 1–1 of 1", "src/f4999.go")
	f.send("GET "+page, "", "HX-Request", "true").want(200, "f0098").wantNone(`class="line`)

	part := fmt.Sprintf("GET /runs/%d/diff/all/", run.ID)
	last := f.send(part+"0/2", "", "HX-Request", "true").want(200, `data-new="1206"`)
	if lines := len(last.findAll(`(pinned)`)); lines != 202 {
		t.Errorf("the last part has %d lines, want 202", lines)
	}
	f.send(part+"5001/0", "").want(404)
	f.send(part+"-1/0", "").want(404)
}

func TestADiffThatTheFirstReleaseStoredStillShows(t *testing.T) {
	f := newReviewFixture(t, task.LandNone)
	page, run := f.createReview("Old", patchOf("a.txt", "x")+patchOf("b.txt", "y"))
	stored := f.home.RunDir(run).DiffFile()
	cut := patchOf("a.txt", "kept\x1b]hidden") + "[andon: the diff is cut here; the worktree has all of it]\n"
	if os.Remove(stored+".json") != nil || os.WriteFile(stored, []byte(cut), 0o600) != nil {
		t.Fatal("the diff could not be replaced")
	}
	f.send("GET "+page, "").want(200, "2 files", "kept&lt;U+001B&gt;]hidden", "its last files are missing")

	if err := os.Remove(stored); err != nil {
		t.Fatal(err)
	}
	f.send("GET "+page, "").want(200, "2 files", "no longer kept")
}
