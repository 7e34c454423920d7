package web

import (
	"fmt"
	"strings"
	"testing"

	"andon/internal/config"
	"andon/internal/task"
)

func TestAnIncidentLinksToAllOfItsCards(t *testing.T) {
	f := newStepsFixture(t)
	ids := f.blockCards(20, "the warehouse is closed")
	f.blockCards(1, "another reason")
	page := f.send("GET /attention", "").want(200)
	for _, href := range []string{
		page.findFirst(`href="([^"]*)" data-open>20 cards are blocked`), page.linkURL("and 17 more"),
	} {
		listed := f.send("GET "+href, "").want(200, ids...).findAll(` id="card-(t_\w+)"`)
		if len(listed) != len(ids) {
			t.Errorf("%s lists %d cards", href, len(listed))
		}
	}
}

func TestATrialReadsAsASentence(t *testing.T) {
	f := newStepsFixture(t)
	cause := f.failCards(3, "error: connection refused")
	f.send(fmt.Sprintf("POST /causes/%s/retry", cause), "").want(303)
	f.send("GET /attention", "").want(200, "Trying <a", "one card</a>. The rest")
	f.runSteps("error: connection refused")
	f.send("GET /attention", "").want(200, "The trial of <a", "one card</a> released nothing")
}

func TestAHaltedProfileLinksToTheCardsThatWaitForIt(t *testing.T) {
	const configuration = "{kanban: {default_assignee: deployer}, profiles: {deployer: {command: [sh]}}}"
	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte(configuration), f.home))(t).Policy)
	ids := []string{f.runCard(task.Settings{Assignee: "deployer"}, 78, "the token has expired")}
	for _, assignee := range []string{"deployer", ""} {
		for range manyCards {
			ids = append(ids, f.createCard(task.Draft{Settings: task.Settings{Assignee: assignee}}))
		}
		more := f.send("GET /attention", "").linkURL(fmt.Sprint("and ", len(ids)-cardsPerIncident, " more"))
		f.send("GET "+more, "").want(200, ids...)
		f.send("GET "+f.send("GET /profiles", "").linkURL(fmt.Sprint(len(ids))), "").want(200, ids...)
	}
}

func TestShowMoreIsInTheSectionThatHasMoreAndKeepsThePlace(t *testing.T) {
	f := newStepsFixture(t)
	var ids []string
	for range rowsPerPage + 1 {
		ids = append(ids, f.createCard(task.Draft{Status: task.Triage}))
	}
	f.apply(f.createCard(task.Draft{}), task.Block("wait for the audit", ""))
	page := f.send("GET /attention", "")
	more := page.findFirst(`href="([^"]*)">Show more</a></div></section><section id="by-person"`)
	if want := "/attention?show=100#triage-" + ids[rowsPerPage-1]; more != want {
		t.Errorf("it leads to %s, want %s", more, want)
	}
	f.send("GET /attention?show=100", "").want(200, ids...).wantNone("Show more")
}

func TestEveryItemHasAButton(t *testing.T) {
	page := newTroubledFixture(t).send("GET /attention", "").want(200)
	for _, item := range page.findAll(`(?s)(<article.*?)</article>`) {
		if !strings.Contains(item, "<button") && !strings.Contains(item, `class="button`) {
			t.Errorf("this has no button: %s", item)
		}
	}
}

func TestOnlyAnAgentsSummaryIsMarkdown(t *testing.T) {
	f := newAgentFixture(t, "")
	for _, assignee := range []string{"coder", "shell"} {
		f.createCard(task.Draft{Settings: task.Settings{Assignee: assignee}})
		f.endWith(task.RequestReview(task.Handoff{Summary: "By **" + assignee + "** <script>"}))
	}
	f.send("GET /attention", "").want(200, "By <strong>coder</strong> &lt;script&gt;", "By **shell** &lt;script&gt;")
}
