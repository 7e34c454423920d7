package web

import (
	"testing"

	"andon/internal/task"
)

func TestTheAPISaysWhatIsWrongWithARequestAboutReview(t *testing.T) {
	f := newFixture(t)
	card := "POST /tasks/" + f.createCard(task.Draft{})
	f.api(card+"/complete", `{"no_land": "yes"}`).want(422, "no_land", "boolean")
	f.api(card+"/resolve", `{"keep": ["logo.png"]}`).want(422, "keep", "object")
	f.api(card+"/resolve", `{"keep_all": "card"}`).want(409, "stopped on a conflict")
	f.api(card+"/land", ``).want(409, "takes a card that is done")
	f.api(card+"/request-changes", `{"comments": [{"path": "a.go", "body": "Why?"}]}`).want(422, "line")
	f.api(card+"/request-changes", `{"comments": [{"path": "a.go", "line": 1, "body": "Why?", "side": "left"}]}`).
		want(422, "use new or old")
	f.api(card+"/complete", `{"no_land": true}`).want(200, `"status":"done"`, `"conflicts":[]`, `"pull_request":null`)
	f.api(card+"/land", ``).want(409, "only work that was done in a worktree")
}
