package web

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestMarkupAndEscapesShowAsTextOnEveryPage(t *testing.T) {
	const hostile = "<script>alert(1)</script>\x1b[31m\"><img src=x>"
	f := newFixture(t).signIn()
	claim := f.running(task.Settings{
		Title: hostile, Tenant: hostile, Assignee: "no-script", MaxRetries: 1,
		Body: hostile + "\n\n*fine* [link](javascript:alert(1)) ![picture](http://example.com/a.png)",
	})
	id := claim.Task.ID
	must(f.home.RunDir(claim.Run).LogWriter().Write([]byte(hostile)))(t)
	must(f.store.Tasks.Apply(t.Context(), id, "admin", task.AddComment(hostile)))(t)
	must(f.store.Runs.Apply(t.Context(), claim.Run, task.Close(task.Exit{Ending: task.Exited, Code: new(1), ErrorLine: hostile})))(t)
	f.create(task.Draft{Parents: []task.ID{id}})

	for _, path := range []string{"/", "/tasks/" + string(id), "/runs", "/runs/1", "/runs/1/tail"} {
		page := f.send("GET "+path, "").want(200, "&lt;script&gt;alert(1)&lt;/script&gt;").body
		for _, live := range []string{"<script>alert", "<img src=x", `<img src="http`, `href="javascript`, "\x1b"} {
			if strings.Contains(page, live) {
				t.Errorf("%s has %q", path, live)
			}
		}
	}
	f.send("GET /tasks/"+string(id), "").want(200, "<em>fine</em>")
	if got := f.send("GET /runs/1/log", "").want(200, hostile).header.Get("Content-Disposition"); !strings.HasPrefix(got, "attachment") {
		t.Errorf("the log is served as %q", got)
	}
}

func TestUnblockIsARealForm(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.create(task.Draft{Status: task.Blocked})
	f.send("GET /", "").want(200, `method="post" action="/tasks/`+id+`/unblock"`)
	back := f.send("POST /tasks/"+id+"/unblock", "reason=mended", "Referer", f.server.URL+"/runs").want(303).header.Get("Location")
	f.send("GET "+back, "").want(200, "Unblocked “A card”.")
	f.send("POST /tasks/"+id+"/unblock", "reason=my+long+note").want(409, "it is ready", "my long note")
	f.send("POST /tasks/"+id+"/unblock", "", "HX-Request", "true").want(409, "it is ready")
}

func TestARefusedFormKeepsWhatWasTyped(t *testing.T) {
	f := newFixture(t).signIn()
	for field, c := range map[string][2]string{
		"max_runtime": {"soon", "is not a duration"}, "max_retries": {"0", "at least 1"}, "priority": {"high", "not a whole number"},
		"workspace": {"dir:here", "absolute path"},
	} {
		form := url.Values{"title": {"Kept title"}, "body": {"kept body"}, field: {c[0]}}
		f.send("POST /tasks/new", form.Encode()).want(422, "Kept title", "kept body", c[1], `<output id="help-`+field)
	}
	f.send("POST /tasks/new", "title=Kept&parents=t_00000000").want(404, "Kept", "no card")
	if f.head() != 0 {
		t.Error("a refused form made a card")
	}
}

func TestTheEditFormSavesWhatItShows(t *testing.T) {
	f := newFixture(t).signIn()
	settings := task.Settings{
		Title: "x", Body: "\na\n", Assignee: "gone", Priority: -1, Tenant: "acme", MaxRetries: 3, MaxRuntime: 90_500e6,
		Workspace: task.Workspace{Kind: task.Dir, Path: "/srv"}, AtMostOnce: true,
	}
	id := f.create(task.Draft{Settings: settings})
	f.send("GET /tasks/"+id+"/edit", "").want(200, `<option value="gone" selected>`)
	f.send("POST /tasks/"+id+"/edit", formatSettings(settings).Encode()).want(303)
	if got := must(f.store.Tasks.Get(t.Context(), task.ID(id)))(t).Settings; got != settings {
		t.Errorf("saving changed it to %+v", got)
	}
}

func TestEmptyAndMissingPagesSayWhatToDo(t *testing.T) {
	f := newFixture(t).signIn()
	f.send("GET /", "").want(200, "No cards yet", "andon create")
	f.send("GET /runs", "").want(200, "No runs yet")
	f.send("GET /runs?outcome=crashed", "").want(200, "No run matches")
	f.send("GET /tasks/t_00000000", "").want(404, "no card")
	f.send("GET /runs/x", "").want(404, "no run")
	f.send("GET /nowhere", "").want(404, "no page")
}

func TestSavingTheEditFormUndoesNoOtherChange(t *testing.T) {
	f := newFixture(t).signIn()
	settings := task.Settings{Title: "old", Body: "a\nb"}
	id := f.create(task.Draft{Settings: settings})
	shown := regexp.MustCompile(`name="shown" value="(.*?)"`).FindStringSubmatch(f.send("GET /tasks/"+id+"/edit", "").body)[1]
	f.api("PATCH /tasks/"+id, `{"body": "theirs", "max_retries": 7}`).want(200)

	form := formatSettings(task.Settings{Title: "mine", Body: "a\r\nb"})
	form.Set("shown", html.UnescapeString(shown))
	f.send("POST /tasks/"+id+"/edit", form.Encode()).want(303)
	f.api("GET /tasks/"+id, "").want(200, `"title":"mine"`, `"body":"theirs"`, `"max_retries":7`)
}
