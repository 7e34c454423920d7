package e2e

import (
	"testing"

	"andon/internal/task"
)

func TestAWorkerCannotCompleteUntilItHasRemovedTheMarkers(t *testing.T) {
	s := startServer(t, fastConfig)
	s.writeConfig(fastConfig + `
  coder: {command: [sh, -e, "{body_file}"], land: merge, workspace: "` + s.createRepository("shop") + `"}`)
	s.andon("reload")
	id := s.createCard("coder", `
		cat > ~/context
		if [ $ANDON_ATTEMPT != 1 ]; then
			for verb in complete request-review; do andon worker $verb --summary Early 2> ~/$verb && exit 1; done
		fi
		printf 'tea 5\ncake 4\n' > prices.txt
		andon worker complete --summary "Raised the tea"`)
	s.waitForCard(id, task.Review, task.Completed)
	s.writeFile("shop/prices.txt", "tea 2\ncake 4\n")
	s.git("shop", "commit", "-am", "Lower the tea")

	s.andon("approve", id)
	show := s.waitForCard(id, task.Review, task.Completed, task.Conflicted, task.Completed)
	wantContains(t, s.readFile("context"), "## Conflicts to resolve", "- prices.txt, against main")
	wantContains(t, s.readFile("complete"), "markers", "prices.txt")
	wantContains(t, s.readFile("request-review"), "markers", "prices.txt")
	if len(show.Task.Conflicts) > 0 || len(show.Task.Warnings) > 0 {
		t.Errorf("the card is %s", toJSON(show.Task))
	}
}
