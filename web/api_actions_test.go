package web

import (
	"encoding/json"
	"fmt"
	"testing"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
)

func TestEveryActionOfTheAPIRefusesAStaleVersion(t *testing.T) {
	f := newFixture(t)
	id := f.createCard(task.Draft{Status: task.Triage})
	seen := decode[wire.Show](f.api("GET /tasks/"+id, "").want(200)).Task.Version
	guard := fmt.Sprintf(`"if_version": %d`, seen)
	current := decode[wire.Task](f.api("POST /tasks/"+id+"/promote", "{"+guard+"}").want(200)).Version
	link := fmt.Sprintf(`{"parent_id": %q, "child_id": %q, %s}`, f.createCard(task.Draft{}), id, guard)
	before := f.lastEventID()
	for _, action := range cardspec.Actions {
		body := map[string]string{"if_version": fmt.Sprint(seen)}
		for _, param := range action.Params {
			if param.Required {
				body[param.Name] = "x"
			}
		}
		encoded := must(json.Marshal(body))(t)
		f.api("POST /tasks/"+id+"/"+action.Path(), string(encoded)).want(409, "has changed since", "it is ready")
	}
	f.api("PATCH /tasks/"+id, `{"title": "Mine", `+guard+`}`).want(409, "has changed since")
	f.api("POST /links", link).want(409, "has changed since")
	f.api("DELETE /links", link).want(409, "has changed since")
	for _, bad := range []string{`""`, `0`, `"latest"`, `1.5`, `[1]`} {
		f.api("POST /tasks/"+id+"/archive", `{"if_version": `+bad+`}`).want(422, "if_version")
	}
	if f.lastEventID() != before {
		t.Error("a stale action changed something")
	}

	edit := fmt.Sprintf(`{"title": "Mine", "if_version": %d}`, current)
	f.api("PATCH /tasks/"+id, edit).want(200, `"title":"Mine"`)
	f.api("PATCH /tasks/"+id, edit).want(409, "has changed since")
}

func TestAssignNeedsItsAssigneeEvenToClearIt(t *testing.T) {
	f := newFixture(t)
	assign := "POST /tasks/" + f.createCard(task.Draft{}) + "/assign"
	f.api(assign, `{"assignee": "Shell"}`).want(200, `"assignee":"shell"`)
	f.api(assign, ``).want(422, "assignee is required")
	f.api(assign, `{}`).want(422, "assignee")
	f.api(assign, `{"assignee": ""}`).want(200, `"assignee":null`)
}

func TestJSONKeysOfSettingsAndActionsIgnoreLetterCase(t *testing.T) {
	f := newFixture(t)
	created := f.api("POST /tasks", `{"Title": "Index", "PRIORITY": 3}`).want(201, `"title":"Index"`, `"priority":3`)
	card := "/tasks/" + string(decode[wire.Task](created).ID)
	f.api("PATCH "+card, `{"Tenant": "shop", "Priority": null}`).want(200, `"tenant":"shop"`, `"priority":0`)
	f.api("POST "+card+"/block", `{"Reason": "No key"}`).want(200, `"block_reason":"No key"`)
}
