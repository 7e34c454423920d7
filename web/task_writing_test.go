package web

import (
	"net/url"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/templates"
)

func TestPeopleAndAgentsWriteMarkdownAndScriptsDoNot(t *testing.T) {
	f := newAgentFixture(t, "")
	const written, rendered = "**a**\nb <i>", "<strong>a</strong><br>\nb &lt;i&gt;"
	const verbatim = `<p class="prose-text">**a**` + "\nb &lt;i&gt;</p>"

	agentsPage, run := f.startAgent("By an agent")
	f.applyToRun(run, task.ByWorker(task.AddComment(written)))
	f.applyToRun(run, task.ByWorker(task.ReportComplete(task.Handoff{Summary: written})))
	f.closeRun(run, 0, "")
	script := f.startRun(task.Settings{Title: "By a script"})
	f.applyToRun(script.Run, task.ByWorker(task.AddComment(written)))
	f.applyToRun(script.Run, task.Close(task.Exit{Ending: task.Exited, Code: new(0), LastLine: written}))
	byPerson := "/tasks/" + f.createCard(task.Draft{})
	asBrowserSends := url.QueryEscape(strings.ReplaceAll(written, "\n", "\r\n"))
	f.send("POST "+byPerson+"/comments", "body="+asBrowserSends).want(303)
	f.send("POST "+byPerson+"/complete", "summary="+asBrowserSends).want(303)

	scriptsPage := "/tasks/" + string(script.Task.ID)
	for page, want := range map[string]string{agentsPage: rendered, byPerson: rendered, scriptsPage: verbatim} {
		if n := strings.Count(f.send("GET "+page, "").body, want); n != 2 {
			t.Errorf("%s has %q %d times, want it as the summary and as the comment", page, want, n)
		}
		f.send("GET "+page+"/all/comments", "").want(200, want)
	}
	if summary := f.details(byPerson).Summary; summary != written {
		t.Errorf("the stored summary is %q, want %q", summary, written)
	}
	for _, path := range []string{"/", "/runs?show=done"} {
		list := f.send("GET "+path, "").body
		if strings.Count(list, "a b &lt;i&gt;") != 2 || strings.Count(list, "**a** b &lt;i&gt;") != 1 {
			t.Errorf("%s should keep only the script's asterisks: %s", path, list)
		}
	}
	f.send("GET /runs", "").want(200, ">a b &lt;i&gt;", ">**a** b &lt;i&gt;")
	f.send("GET "+templates.RunURL(run.ID), "").want(200, rendered)
	f.send("GET "+templates.RunURL(script.Run.ID), "").want(200, verbatim)
}

func TestOnlyTheLatestOfManyLongCommentsAreMarkdown(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.createCard(task.Draft{})
	for _, name := range strings.Split("abcdefghij", "") {
		f.apply(id, task.AddComment("**"+name+"** "+strings.Repeat("x", 60000)))
	}
	f.send("GET /tasks/"+id, "").want(200, "**a** x", "**b** x", "<strong>c</strong>", "<strong>j</strong>")
}

func TestAStepsFormHasNoCostLimit(t *testing.T) {
	f := newStepsFixture(t)
	page := f.createWithSteps("Report", "a")
	f.send("GET "+page+"/edit", "").want(200, "Cost limit")
	if strings.Contains(f.send("GET /tasks/"+f.stepID(page, "a")+"/edit", "").want(200).body, "Cost limit") {
		t.Error("a step's form offers a cost limit")
	}
}
