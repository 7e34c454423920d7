package e2e

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

func TestArtifactsAreRegularFilesOfTheWorkspaceAndReachTheCardsChildren(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	s.writeFile("private", "not for the board\n")
	id := s.createCard("agent", `
		refused() { andon worker complete --summary no --artifact out/report.txt --artifact "$1" 2>&1 | grep -F "$2"; }
		mkdir out; echo "12 rows" > out/report.txt; echo "for $ANDON_RUN_TOKEN" > token
		ln -s ~/private link; ln -s ~ door; mkfifo pipe; dd if=/dev/zero of=large bs=1 count=1 seek=26214400
		refused ~/private "outside the workspace"
		refused ../../../private "outside the workspace"
		refused link "outside the workspace"
		refused door/private "outside the workspace"
		refused pipe "not a regular file"
		refused out "not a regular file"
		refused lost "does not exist"
		refused large "25 MiB"
		refused token "holds the secret in ANDON_RUN_TOKEN"
		for twice in 1 2; do andon worker complete --summary ok --artifact "$PWD/out/report.txt"; done`)
	child := s.createCard("shell", `cat "$(sed -n 's/^- report.txt .*: //p' "$ANDON_CONTEXT_FILE")"`, "--parent", id)
	show := s.waitForCard(id, task.Done, task.Completed)
	if len(show.Attachments) != 1 || show.Attachments[0].UploadedBy != "agent" || *show.LatestSummary != "ok" {
		t.Errorf("got:\n%s", s.andon("show", id))
	}
	show = s.waitForCard(child, task.Done, task.Completed)
	wantContains(t, *show.LatestSummary, "12 rows")
}

func TestAnArtifactIsStoredUnalteredOrRefused(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1")+`
  guessing: {command: ["{body_file}"], env: {SORT_KEY: customer_id}}
  told: {command: ["{body_file}"], env: {SORT_KEY: customer_id}, not_secrets: [SORT_KEY]}
`)
	const script = `echo "$SORT_KEY,total" > rows.csv; tar cf rows.tar rows.csv; cp rows.tar ~/rows.tar
		andon worker complete --summary "Sorted by $SORT_KEY" --artifact rows.tar`
	refused := s.waitForCard(s.createCard("guessing", script), task.Blocked, task.Crashed)
	wantContains(t, *refused.Task.BlockReason, `"rows.tar" holds the secret in SORT_KEY`, "not_secrets")
	if len(refused.Attachments) != 0 {
		t.Errorf("the refused card has %v", refused.Attachments)
	}

	id := s.createCard("told", script)
	wantContains(t, *s.waitForCard(id, task.Done, task.Completed).LatestSummary, "Sorted by customer_id")
	saved := andonJSON[[]wire.Attachment](s, "attachments", id, "--save", "saved")
	if s.readFile(fmt.Sprint("saved/", saved[0].ID, "-rows.tar")) != s.readFile("rows.tar") {
		t.Error("the artifact was altered")
	}
}

func TestAScriptThatIgnoresARefusedArtifactLeavesAWarning(t *testing.T) {
	s := startServer(t, fastConfig)
	const refused = "andon worker complete --summary no --artifact lost.txt || echo ignored\n"
	warnings := s.waitForCard(s.createCard("shell", refused), task.Done, task.Completed).Task.Warnings
	wantContains(t, toJSON(warnings), "its call to complete was refused", "lost.txt")

	id := s.createCard("shell", refused+"andon worker complete --summary yes")
	if warnings := s.waitForCard(id, task.Done, task.Completed).Task.Warnings; len(warnings) != 0 {
		t.Errorf("after a second call that worked, the warnings are %q", warnings)
	}
}

func TestAttachmentsAreSavedByteForByte(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "true", "--triage")
	largest := make([]byte, limit.Attachment)
	rand.Read(largest)
	files := map[string][]byte{
		"largest.bin":              largest,
		"empty":                    {},
		`naïve "quote"; 100%.html`: []byte("<b>hi"),
		".env":                     []byte("a"),
	}
	for name, content := range files {
		s.writeFile(name, string(content))
		s.andon("attach", id, name)
	}
	s.writeFile("more.bin", string(largest)+"x")
	s.wantRefused("25 MiB", "attach", id, "more.bin")
	s.wantRefused("t_00000000", "attach", "t_00000000", "empty")

	saved := andonJSON[[]wire.Attachment](s, "attachments", id, "--save", "saved")
	for _, a := range saved {
		got := must(os.ReadFile(s.path(fmt.Sprint("saved/", a.ID, "-", a.Filename))))(t)
		if files[a.Filename] == nil || !bytes.Equal(got, files[a.Filename]) {
			t.Errorf("%q came back with %d bytes", a.Filename, len(got))
		}
	}
	if len(saved) != len(files) {
		t.Errorf("the card has %v", saved)
	}
}

func TestAReviewerSeesTheDiffAttachesAFileAndAsksForChanges(t *testing.T) {
	s := startServer(t, fastConfig)
	const script = `echo "<b>jam $ANDON_ATTEMPT" >> prices.txt; seq 99 >> prices.txt; ` +
		`andon worker request-review --summary "Added jam"`
	id := s.createCard("agent", script, "--workspace", s.createRepository("shop"))
	s.waitForCard(id, task.Review, task.ReviewRequested)
	b := s.openBrowser(t)
	b.waitForText("#card-"+id, "Added jam", "1 file, +100 −0")
	b.click("#card-" + id + " a.button")
	b.waitForText("#diff", "prices.txt")
	b.waitForText("#diff .added", "<b>jam 1")
	b.waitForText(".pulse", "Live")
	// No part of the diff may be hidden behind a scroll bar.
	b.waitForExprContains(`(e => e.scrollHeight <= e.clientHeight)(`+elementJS("#diff .lines")+`)`, "true")

	s.writeFile("sketch.html", "<script>alert(1)</script>")
	b.do(chromedp.SetUploadFiles("#attachments input[type=file]", []string{s.path("sketch.html")}))
	b.click("#attachments button")
	b.waitForText("#attachments a", "sketch.html")
	b.eval(`fetch(` + elementJS("#attachments a") +
		`.href).then(async r => window.got = r.headers.get("content-disposition") + await r.text())`)
	b.waitForExprContains("window.got", "attachment; filename=sketch.html<script>")

	b.typeInto("#decide-"+id+" [name=reason]", "More jam\r")
	b.waitForText("#diff", "after attempt 2")
	b.waitForText("#diff .added", "<b>jam 2")
	s.waitForCard(id, task.Review, task.ReviewRequested, task.ReviewRequested)
	wantContains(t, s.andon("context", id, "--run", "2"), "More jam", "sketch.html")
	b.open("/attention")
	b.click(attentionItem(id) + " a.button")
	b.click("#decide-" + id + " button.primary")
	b.waitForText("#standing", "Done", "Not landed")
	s.waitForCard(id, task.Done, task.ReviewRequested, task.ReviewRequested)
}
