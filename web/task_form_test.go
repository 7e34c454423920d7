package web

import (
	"net/url"
	"testing"
	"time"

	"andon/internal/task"
)

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	f := newFixture(t).signIn()
	for _, c := range []struct{ field, value, message string }{
		{"max_runtime", "soon", "is not a duration"},
		{"max_retries", "0", "at least 1"},
		{"priority", "high", "not a whole number"},
		{"workspace", "dir:here", "absolute path"},
	} {
		form := url.Values{"title": {"Kept title"}, "body": {"kept body"}, c.field: {c.value}}
		f.send("POST /tasks/new", form.Encode()).
			want(422, "Kept title", "kept body", c.message, `<output id="help-`+c.field)
	}
	f.send("POST /tasks/new", "title=Kept&parents=t_00000000").want(404, "Kept", "no card")
	if f.lastEventID() != 0 {
		t.Error("a refused form created a card")
	}
}

func TestTheEditFormSavesWhatItShows(t *testing.T) {
	f := newFixture(t).signIn()
	settings := task.Settings{
		Title:      "x",
		Body:       "\na\n",
		Assignee:   "gone",
		Priority:   -1,
		Tenant:     "acme",
		MaxRetries: 3,
		MaxRuntime: 90500 * time.Millisecond,
		Workspace:  task.Workspace{Kind: task.Dir, Path: "/srv"},
		AtMostOnce: true,
	}
	id := f.createCard(task.Draft{Settings: settings})
	f.send("GET /tasks/"+id+"/edit", "").want(200, `<option value="gone" selected>`)
	f.send("POST /tasks/"+id+"/edit", formatCardSettings(settings).Encode()).want(303)
	if got := must(f.store.Tasks.Get(t.Context(), task.ID(id)))(t).Settings; got != settings {
		t.Errorf("saving changed it to %+v", got)
	}
}

func TestSavingTheEditFormUndoesNoOtherChange(t *testing.T) {
	f := newFixture(t).signIn()
	settings := task.Settings{Title: "old", Body: "a\nb"}
	id := f.createCard(task.Draft{Settings: settings})
	shown := f.send("GET /tasks/"+id+"/edit", "").findFirst(`name="shown" value="(.*?)"`)
	f.api("PATCH /tasks/"+id, `{"body": "theirs", "max_retries": 7}`).want(200)

	form := formatCardSettings(task.Settings{Title: "mine", Body: "a\r\nb"})
	form.Set("shown", shown)
	f.send("POST /tasks/"+id+"/edit", form.Encode()).want(303)
	f.api("GET /tasks/"+id, "").want(200, `"title":"mine"`, `"body":"theirs"`, `"max_retries":7`)
}

func TestTwoEditsOfOneFieldDoNotOverwriteEachOtherSilently(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.createCard(task.Draft{Settings: task.Settings{Title: "old"}})
	form := formatCardSettings(task.Settings{Title: "mine", Body: "my body"})
	const shown = `name="shown" value="(.*?)"`
	form.Set("shown", f.send("GET /tasks/"+id+"/edit", "").findFirst(shown))
	f.api("PATCH /tasks/"+id, `{"title": "theirs"}`).want(200)

	refused := f.send("POST /tasks/"+id+"/edit", form.Encode()).
		want(409, "This was changed to “theirs” while you were editing", `value="mine"`, "my body")
	f.api("GET /tasks/"+id, "").want(200, `"title":"theirs"`, `"body":null`)

	form.Set("shown", refused.findFirst(shown))
	f.send("POST /tasks/"+id+"/edit", form.Encode()).want(303)
	f.api("GET /tasks/"+id, "").want(200, `"title":"mine"`, `"body":"my body"`)
}
