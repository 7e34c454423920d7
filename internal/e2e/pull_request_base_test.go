package e2e

import (
	"fmt"
	"net/http"

	"andon/internal/task"
)

func testRetargetedPullRequest(b giteaBoard) {
	b.git("shop", "push", b.cloneURL, "main:refs/heads/release")
	id := b.createCard("coder", "touch cart")
	first := b.waitForPullRequest(id)
	b.gitea.call(b.t, http.MethodPatch, fmt.Sprint(b.repository, "/pulls/", first.Number), object{"base": "release"})
	b.merge(first.Number, "merge")
	b.waitForCard(id, task.Blocked, task.Completed, task.Pushed)
	wantContains(b.t, b.andon("show", id), `was merged into "release", and not into main`)

	b.andon("unblock", id)
	b.merge(b.waitForPullRequest(id).Number, "merge")
	b.waitForCard(id, task.Done, task.Completed, task.Pushed, task.Pushed)
}
