package web

import (
	"bufio"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestTheLiveStreamSelectsCardsByAssigneeAndTenant(t *testing.T) {
	f := newFixture(t)
	create := func(assignee, tenant string) string {
		return f.createCard(task.Draft{Settings: task.Settings{Title: "A card", Assignee: assignee, Tenant: tenant}})
	}
	create("shell", "bakery")
	other := create("coder", "shop")
	for range 150 { // These fill a whole batch, of which nothing is sent.
		f.api("POST /tasks/"+other+"/comments", `{"body": "Not this"}`).want(200)
	}
	wanted := create("shell", "shop")

	live := f.open("GET /api/v1/events/live?after=0&assignee=Shell&tenant=shop", "", bearer(adminToken)...)
	defer live.Body.Close()
	for lines := bufio.NewScanner(live.Body); lines.Scan(); {
		if event, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
			if !strings.Contains(event, wanted) {
				t.Errorf("the first event is %s", event)
			}
			return
		}
	}
	t.Error("the stream ended without an event")
}
