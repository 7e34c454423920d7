package e2e

import (
	"testing"

	"andon/internal/task"
)

func TestARealAgentTakesACardFromAQuestionToApproval(t *testing.T) {
	if !inOfflineNamespace(t) {
		return
	}
	b := newAgentServer(t, task.Claude, object{"check": []string{"sh", "-c", `grep -x 'scone [0-9]*' menu.txt || { echo "FAIL: a scone has no price"; exit 1; }`}})
	review := func(summary string) modelStep { return callTool("kanban_request_review", object{"summary": summary}) }
	b.model.setSteps(callTool("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"}), sayText("I have asked."))
	page := b.start().openBrowser(t)
	id := b.createCard("coder", "Write the menu, and have it reviewed.")
	page.waitForText("#column-blocked #card-"+id, "Scones or muffins?", "Reply and unblock")

	b.model.setSteps(
		b.writeStep("menu.txt", "scone\n"), review("Wrote the menu"), sayText("Done."),
		b.readStep("menu.txt"), callTool("Edit", object{"file_path": "menu.txt", "old_string": "scone", "new_string": "scone 5"}), review("Priced the scone"), sayText("Done."),
	)
	page.typeInto("#card-"+id+" input[name=reason]", "Scones, always").click("#card-" + id + " button")
	page.waitForText("#card-"+id, "Priced the scone")
	b.waitForCard(id, task.Review, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	wantContains(t, b.model.requestBody(0), "Scones or muffins?", "Scones, always")
	wantContains(t, b.model.requestBody(3), "FAIL: a scone has no price")

	page.open("/attention").waitForText("#decisions", "Priced the scone", "1 file, +1 −0", "check passed", "$").click("#decisions a.button")
	page.waitForText("#diff", "menu.txt", "+scone 5").waitForText(".log", "→ Edit menu.txt", "running the check").waitForText(".pulse", "Live")
	page.click("#review-"+id+" button.primary").waitForText("#standing", "Done", "Priced the scone")
	b.waitForCard(id, task.Done, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	if log, status := b.git("shop", "log", "--format=%s"), b.git("shop", "status", "--porcelain"); log != "Open the shop" || status != "" {
		t.Errorf("the checkout has changed: %s\n%s", log, status)
	}
}
