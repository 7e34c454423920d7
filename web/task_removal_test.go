package web

import (
	"testing"

	"andon/internal/task"
)

func TestARemovalRemovesOnlyWhatItsPageShowed(t *testing.T) {
	f := newFixture(t).signIn()
	card := "/tasks/" + f.createCard(task.Draft{})
	other := "/tasks/" + f.createCard(task.Draft{})
	f.api("POST "+card+"/archive", `{"note": "<b>hunter2</b>"}`).want(200)

	// An id that is not a comment's must never be taken for the whole card.
	for _, number := range []string{"0", "-1", "x", "2"} {
		f.send("GET "+card+"/comments/"+number+"/remove", "").want(404)
		f.send("POST "+card+"/comments/"+number+"/remove", "").want(404)
	}
	f.send("GET "+other+"/comments/1/remove", "").want(404)
	f.send("GET "+card+"/comments/1/remove", "").want(200, "&lt;b&gt;hunter2", "cannot be undone")

	seen := func() string { return f.send("GET "+card+"/remove", "").findFirst(`name="if_version" value="(.+?)"`) }
	before := seen()
	f.send("POST "+card+"/comments/1/remove", "").want(200, "Removed comment 1")
	f.send("POST "+card+"/remove", "if_version="+before).want(409, "has changed")
	f.send("POST "+card+"/remove", "if_version="+seen()).want(200, "Back to the board")

	f.send("GET "+card, "").want(404, "has been removed")
	f.send("GET "+card+"/remove", "", "HX-Request", "true").want(200)
}
