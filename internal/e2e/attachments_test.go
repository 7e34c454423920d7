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
	s := serve(t, quickWith("failure_limit: 1"))
	s.put("private", "not for the board\n")
	id := s.card("agent", `
		refused() { andon worker complete --summary no --artifact out/report.txt --artifact "$1" 2>&1 | grep -F "$2"; }
		mkdir out; echo "12 rows for $ANDON_RUN_TOKEN" > out/report.txt
		ln -s ~/private link; ln -s ~ door; mkfifo pipe; dd if=/dev/zero of=large bs=1 count=1 seek=26214400
		refused ~/private "outside the workspace"
		refused ../../../private "outside the workspace"
		refused link "outside the workspace"
		refused door/private "outside the workspace"
		refused pipe "not a regular file"
		refused out "not a regular file"
		refused lost "does not exist"
		refused large "25 MiB"
		for twice in 1 2; do andon worker complete --summary ok --artifact "$PWD/out/report.txt"; done`)
	child := s.card("shell", `cat "$(sed -n 's/^- report.txt .*: //p' "$ANDON_CONTEXT_FILE")"`, "--parent", id)
	if show := s.settled(id, task.Done, task.Completed); len(show.Attachments) != 1 || show.Attachments[0].UploadedBy != "agent" || *show.LatestSummary != "ok" {
		t.Errorf("got:\n%s", s.andon("show", id))
	}
	wantIn(t, *s.settled(child, task.Done, task.Completed).LatestSummary, "12 rows for [masked]")
}

func TestAnAttachmentComesBackAsItWent(t *testing.T) {
	s := serve(t, quick)
	id := s.card("shell", "true", "--triage")
	largest := make([]byte, limit.Attachment)
	rand.Read(largest)
	files := map[string][]byte{"largest.bin": largest, "empty": {}, `naïve "quote"; 100%.html`: []byte("<b>hi"), ".env": []byte("a")}
	for name, content := range files {
		s.put(name, string(content))
		s.andon("attach", id, name)
	}
	s.put("more.bin", string(largest)+"x")
	s.refused("25 MiB", "attach", id, "more.bin")
	s.refused("t_00000000", "attach", "t_00000000", "empty")

	saved := andonJSON[[]wire.Attachment](s, "attachments", id, "--save", "saved")
	for _, a := range saved {
		if got := must(os.ReadFile(s.path(fmt.Sprint("saved/", a.ID, "-", a.Filename))))(t); files[a.Filename] == nil || !bytes.Equal(got, files[a.Filename]) {
			t.Errorf("%q came back with %d bytes", a.Filename, len(got))
		}
	}
	if len(saved) != len(files) {
		t.Errorf("the card has %v", saved)
	}
}

func TestAReviewerSeesTheDiffAttachesAFileAndAsksForChanges(t *testing.T) {
	s := serve(t, quick)
	id := s.card("agent", `echo "<b>jam $ANDON_ATTEMPT" >> prices.txt; seq 99 >> prices.txt; andon worker request-review --summary "Added jam"`, "--workspace", s.repository("shop"))
	s.settled(id, task.Review, task.ReviewRequested)
	b := s.browse(t).see("#card-"+id, "Added jam", "1 file, +100 −0").click("#card-" + id + " a.button")
	b.see("#diff", "prices.txt", "Not all committed").see("#diff .added", "+<b>jam 1").see(".pulse", "Live")
	b.until(`(e => e.scrollHeight <= e.clientHeight)(`+element("#diff pre")+`)`, "true") // no change hides behind a scroll bar

	s.put("sketch.html", "<script>alert(1)</script>")
	b.do(chromedp.SetUploadFiles("#attachments input[type=file]", []string{s.path("sketch.html")})).click("#attachments button")
	b.see("#attachments a", "sketch.html")
	b.value(`fetch(` + element("#attachments a") + `.href).then(async r => window.got = r.headers.get("content-disposition") + await r.text())`)
	b.until("window.got", "attachment; filename=sketch.html<script>")

	b.fill("#review-"+id+" input[name=reason]", "More jam\r").see("#diff", "after attempt 2", "+<b>jam 2")
	s.settled(id, task.Review, task.ReviewRequested, task.ReviewRequested)
	wantIn(t, s.andon("context", id, "--run", "2"), "More jam", "sketch.html")
	b.open("/attention").click("#review-"+id+" button.primary").see("main", "Nothing needs you")
	s.settled(id, task.Done, task.ReviewRequested, task.ReviewRequested)
}
