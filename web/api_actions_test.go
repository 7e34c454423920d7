package web

import (
	"encoding/json"
	"testing"

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/wire"
)

func TestEveryActionOfTheAPIRefusesAStaleVersion(t *testing.T) {
	f := newFixture(t)
	id := f.createCard(task.Draft{Status: task.Triage})
	seen := decode[wire.Show](f.api("GET /tasks/"+id, "").want(200)).Task.Version
	promoted := f.api("POST /tasks/"+id+"/promote", `{"if_version": "`+string(seen)+`"}`).want(200)
	current := decode[wire.Task](promoted)
	before := f.lastEventID()
	for _, action := range cardspec.Actions {
		body := map[string]string{"if_version": string(seen)}
		for _, param := range action.Params {
			body[param.Name] = "x"
		}
		encoded := must(json.Marshal(body))(t)
		f.api("POST /tasks/"+id+"/"+action.Path(), string(encoded)).want(409, "it is ready now")
	}
	if f.lastEventID() != before {
		t.Error("a stale action changed something")
	}
	f.api("POST /tasks/"+id+"/archive", `{"if_version": "`+string(current.Version)+`"}`).want(200, `"archived"`)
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
