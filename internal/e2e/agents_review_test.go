package e2e

import (
	"testing"

	"andon/internal/task"
)

func TestARealAgentTakesACardFromAQuestionToApproval(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	const check = `grep -x 'scone [0-9]*' menu.txt || { echo "FAIL: a scone has no price"; exit 1; }`
	s := newAgentServer(t, task.Claude, object{"check": []string{"sh", "-c", check}})
	review := func(summary string) modelStep { return callTool("kanban_request_review", object{"summary": summary}) }
	s.model.setSteps(
		callTool("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"}),
		sayText("I have asked."),
	)
	s.start()
	b := s.openBrowser(t)
	id := s.createCard("coder", "Write the menu, and have it reviewed.")
	b.waitForText("#column-blocked #card-"+id, "Scones or muffins?", "Reply and unblock")

	s.model.setSteps(
		// The second run fails the check.
		s.writeStep("menu.txt", "scone\n"),
		review("Wrote the menu"),
		sayText("Done."),
		// The third run passes it.
		s.readStep("menu.txt"),
		callTool("Edit", object{"file_path": "menu.txt", "old_string": "scone", "new_string": "scone 5"}),
		review("Priced the scone"),
		sayText("Done."),
	)
	b.typeInto("#card-"+id+" input[name=reason]", "Scones, always")
	b.click("#card-" + id + " button")
	b.waitForText("#card-"+id, "Priced the scone")
	s.waitForCard(id, task.Review, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	wantContains(t, s.model.requestBody(0), "Scones or muffins?", "Scones, always")
	wantContains(t, s.model.requestBody(3), "FAIL: a scone has no price")

	b.open("/attention")
	b.waitForText("#decisions", "Priced the scone", "1 file, +1 −0", "check passed", "$")
	b.click("#decisions a.button")
	b.waitForText("#diff", "menu.txt", "+scone 5")
	b.waitForText(".log", "→ Edit menu.txt", "running the check")
	b.waitForText(".pulse", "Live")
	b.click("#decide-" + id + " button.primary")
	b.waitForText("#standing", "Done", "Priced the scone")
	s.waitForCard(id, task.Done, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	log := s.git("shop", "log", "--format=%s")
	status := s.git("shop", "status", "--porcelain")
	if log != "Open the shop" || status != "" {
		t.Errorf("the checkout has changed: %s\n%s", log, status)
	}
}
