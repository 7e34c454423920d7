package web

import (
	"fmt"
	"testing"

	"andon/internal/task"
	"andon/store"
)

func TestEveryLinkOfACardCanBeReached(t *testing.T) {
	f := newFixture(t).signIn()
	const n = 120
	var parents []task.ID
	for range n {
		parents = append(parents, task.ID(f.createCard(task.Draft{})))
	}
	id := f.createCard(task.Draft{Parents: parents})
	for range n {
		f.createCard(task.Draft{Parents: []task.ID{task.ID(id)}})
	}

	for _, list := range []string{"parents", "children"} {
		page := f.send("GET "+f.send("GET /tasks/"+id, "").linkURL("See all "+list), "").want(200)
		seen := map[string]bool{}
		for pages := 1; ; pages++ {
			for _, other := range page.findAll(` id="unlink-([^"]+)"`) {
				seen[other] = true
			}
			if pages*rowsPerPage >= n {
				break
			}
			page = f.send("GET "+page.linkURL("Later "+list), "").want(200)
		}
		if len(seen) != n || seen[string(parents[0])] != (list == "parents") {
			t.Errorf("the pages of %s have %d cards", list, len(seen))
		}
	}
	f.send("GET /tasks/t_00000000/all/parents", "").want(404)
	f.send("GET /tasks/"+id+"/all/parents?cursor=x", "").want(422)
}

func TestEveryAttemptOfACardCanBeReached(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.runCard(task.Settings{}, 0, "")
	for range rowsPerPage {
		must(f.store.Tasks.Apply(t.Context(), task.ID(id), store.Admin, task.Reopen))(t)
		f.closeRun(must(f.store.Runs.Claim(t.Context()))(t).Runs[0].Run, 0, "")
	}
	newest := f.send("GET /tasks/"+id+"/all/attempts", "").want(200, fmt.Sprintf(`id="run-%d"`, rowsPerPage+1))
	f.send("GET "+newest.linkURL("Older attempts"), "").wantRows("run", "1")
}
