package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"andon/internal/task"
	"andon/internal/wire"
)

// menuCheck passes if each dish has a recipe, and there is at most one special.
const menuCheck = `for dish in $(cat menu/*); do
	[ -e "recipes/$dish" ] || { echo "FAIL: there is no recipe for $dish"; exit 1; }
done
[ $(cat specials/* | wc -l) -le 1 ] || { echo "FAIL: there are two specials"; exit 1; }`

// codingPlan is what the model does for one card, before it completes the card.
type codingPlan struct {
	title   string
	parents []string
	steps   []modelStep
	// Once the prompt has the words in cue, the model takes the steps in fix instead.
	cue string
	fix []modelStep
}

func (s *agentServer) twelveCards() []codingPlan {
	write := func(path, content string) []modelStep { return []modelStep{s.writeStep(path, content)} }
	// An edit needs its file, so a card that lacked its parents' work would not have the result that the test wants.
	edit := func(path, from, to string) []modelStep {
		change := object{"file_path": path, "old_string": from, "new_string": to}
		return []modelStep{s.readStep(path), callTool("Edit", change)}
	}
	rewrite := func(path, content string) []modelStep {
		return []modelStep{s.readStep(path), s.writeStep(path, content)}
	}
	return []codingPlan{
		{title: "Draft the scone", steps: write("recipes/scone", "flour\n")},
		{
			title: "Add butter", parents: []string{"Draft the scone"},
			steps: edit("recipes/scone", "flour", "flour, butter"),
		},
		{
			title: "Offer scones", parents: []string{"Add butter"},
			steps: slices.Concat(edit("recipes/scone", "butter", "butter, milk"), write("menu/bakery", "scone\n")),
		},

		{title: "Make jam", steps: write("recipes/jam", "plums\n")},
		{title: "Make toast", steps: write("recipes/toast", "bread\n")},
		{
			title: "Offer breakfast", parents: []string{"Make jam", "Make toast"},
			steps: slices.Concat(edit("recipes/jam", "plums", "ripe plums"),
				edit("recipes/toast", "bread", "rye bread"), write("menu/breakfast", "jam\ntoast\n")),
		},

		{title: "Open earlier", steps: edit("hours.txt", "9", "7")},
		{
			title: "Close later", steps: edit("hours.txt", "17", "19"),
			cue: "it conflicts with main", fix: rewrite("hours.txt", "from 7 to 19\n"),
		},

		{title: "Soup of the day", steps: write("specials/soup", "soup\n")},
		{
			title: "Pie of the day", steps: write("specials/pie", "pie\n"),
			cue: "there are two specials",
			fix: slices.Concat(rewrite("specials/pie", ""), write("recipes/pie", "apples\n")),
		},

		{
			title: "Squeeze lemonade", steps: write("recipes/lemonade", "lemons\nsalt\n"),
			cue: "Sugar, surely", fix: edit("recipes/lemonade", "salt", "sugar"),
		},
		{title: "Price the jam", steps: edit("prices.txt", "cake 4", "cake 4\njam 2")},
	}
}

// followPlans answers from the request alone, so that the model can serve several agents at once.
func followPlans(plans []codingPlan) modelStep {
	return func(r *http.Request) modelReply {
		body, _ := io.ReadAll(r.Body)
		request := string(body)
		isAsked := func(p codingPlan) bool { return strings.Contains(request, "# "+p.title+`\n\nCard`) }
		i := slices.IndexFunc(plans, isAsked)
		if i < 0 {
			return modelReply{text: "There is no such card."}
		}
		steps := plans[i].steps
		// The cue is in the prompt that resumes the conversation, so only the results after it belong to the fix.
		if _, since, found := strings.Cut(request, plans[i].cue); found && plans[i].cue != "" {
			steps, request = plans[i].fix, since
		}
		steps = slices.Concat(steps, []modelStep{completeStep("Did as the card says."), sayText("Done.")})
		return steps[min(strings.Count(request, `"type":"tool_result"`), len(steps)-1)](r)
	}
}

func TestARealAgentsTwelveCardsAreApprovedOnAPhoneAndLand(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	s := newAgentServer(t, task.Claude, object{"check": []string{"sh", "-c", menuCheck}, "land": "merge"})
	s.commitInShop("mkdir menu specials; touch menu/empty specials/none notes.txt; echo from 9 to 17 > hours.txt")
	s.writeFile("shop/notes.txt", "half a thought")
	plans := s.twelveCards()
	s.model.setSteps(followPlans(plans))
	s.start()
	ids := map[string]string{}
	for _, plan := range plans {
		flags := []string{"--assignee", "coder"}
		for _, parent := range plan.parents {
			flags = append(flags, "--parent", ids[parent])
		}
		ids[plan.title] = s.createUnassigned(plan.title, flags...)
	}
	// In the morning, every card that has no parent is waiting.
	for _, plan := range plans {
		if len(plan.parents) == 0 {
			s.waitForCard(ids[plan.title], task.Review, task.Completed)
		}
	}

	b := s.openBrowser(t)
	b.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateTouch))
	openReview := func(title string, parts ...string) string {
		t.Helper()
		id := ids[title]
		eventually(t, title+" is in review", func() bool { return s.showCard(id).Task.Status == task.Review })
		b.open("/tasks/" + id)
		b.waitForText("main", parts...)
		b.waitForExpr("document.documentElement.scrollWidth <= 390", true)
		return id
	}
	approve := func(title string, parts ...string) {
		t.Helper()
		id := openReview(title, append(parts, "Approve and land")...)
		b.click("#decide-" + id + " button.primary")
		b.waitForText("#notice", "Approved")
		eventually(t, title+" has left the queue", func() bool {
			card := s.showCard(id).Task
			return card.Stage != task.StageLand || card.Status == task.Done
		})
	}

	lemonade := openReview("Squeeze lemonade", "salt")
	b.click(`#diff .line[data-new="2"]`)
	b.typeKeys("Sugar, surely")
	b.click("#diff .editor:has(:focus) button.primary")
	b.waitForText("#decide-"+lemonade, "Request changes (1 comment)")
	b.click("#decide-" + lemonade + " button")
	b.waitForText("#notice", "Sent back")

	for _, title := range []string{
		"Draft the scone", "Make jam", "Make toast", "Open earlier", "Price the jam",
		"Soup of the day", "Pie of the day",
	} {
		approve(title, "Merges cleanly")
	}
	approve("Close later", "hours.txt", "conflict")
	approve("Squeeze lemonade", "Since your last review", "sugar")
	approve("Add butter", "flour, butter")
	approve("Offer breakfast", "ripe plums", "rye bread")
	approve("Close later", "from 7 to 19", "Merges cleanly")
	approve("Pie of the day", "apples")
	approve("Offer scones", "milk")

	for title, id := range ids {
		want := map[string][]task.Outcome{
			"Close later":      {task.Completed, task.Conflicted, task.Completed, task.Landed},
			"Pie of the day":   {task.Completed, task.CheckFailed, task.Completed, task.Landed},
			"Squeeze lemonade": {task.Completed, task.Completed, task.Landed},
		}[title]
		if want == nil {
			want = []task.Outcome{task.Completed, task.Landed}
		}
		s.waitForCard(id, task.Done, want...)
	}
	s.wantEachLandingPasses(len(plans))
	for path, want := range map[string]string{
		"recipes/scone": "flour, butter, milk\n", "recipes/toast": "rye bread\n", "recipes/lemonade": "lemons\nsugar\n",
		"hours.txt": "from 7 to 19\n", "notes.txt": "half a thought",
	} {
		if got := s.readFile("shop/" + path); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if status := s.git("shop", "status", "--porcelain"); status != "M notes.txt" {
		t.Errorf("the checkout has other changes:\n%s", status)
	}
	if items := andonJSON[[]wire.Item](s.server, "attention"); len(items) > 0 {
		t.Errorf("something still needs a person: %s", toJSON(items))
	}
}

// wantEachLandingPasses checks that n cards have landed in main, and runs the check on each of their commits.
func (s *agentServer) wantEachLandingPasses(n int) {
	s.t.Helper()
	if landed := strings.Fields(s.landedCards()); len(landed) != n {
		s.t.Fatalf("main has the cards %q, want %d", landed, n)
	}
	for i := range n {
		export := fmt.Sprintf("mkdir export%[1]d; cd export%[1]d; git -C ../shop archive main~%[1]d | tar -x\n", i)
		s.runShell(export + menuCheck)
	}
}
