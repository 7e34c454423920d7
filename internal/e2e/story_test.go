package e2e

import (
	"testing"

	"andon/internal/task"
)

func TestARealAgentTakesACardFromAQuestionToApproval(t *testing.T) {
	if !offline(t) {
		return
	}
	b := newBench(t, task.Claude, object{"check": []string{"sh", "-c", `grep -x 'scone [0-9]*' menu.txt || { echo "FAIL: a scone has no price"; exit 1; }`}})
	review := func(summary string) step { return call("kanban_request_review", object{"summary": summary}) }
	b.model.play(call("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"}), say("I have asked."))
	page := b.start().browse(t)
	id := b.card("coder", "Write the menu, and have it reviewed.")
	page.see("#column-blocked #card-"+id, "Scones or muffins?", "Reply and unblock")

	b.model.play(
		b.write("menu.txt", "scone\n"), review("Wrote the menu"), say("Done."),
		b.read("menu.txt"), call("Edit", object{"file_path": "menu.txt", "old_string": "scone", "new_string": "scone 5"}), review("Priced the scone"), say("Done."),
	)
	page.fill("#card-"+id+" input[name=reason]", "Scones, always").click("#card-" + id + " button")
	page.see("#card-"+id, "Priced the scone")
	b.settled(id, task.Review, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	wantIn(t, b.model.request(0), "Scones or muffins?", "Scones, always")
	wantIn(t, b.model.request(3), "FAIL: a scone has no price")

	page.open("/attention").see("#decisions", "Priced the scone", "1 file, +1 −0", "check passed", "$").click("#decisions a.button")
	page.see("#diff", "menu.txt", "+scone 5").see(".log", "→ Edit menu.txt", "running the check").see(".pulse", "Live")
	page.click("#review-"+id+" button.primary").see("#standing", "Done", "Priced the scone")
	b.settled(id, task.Done, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	if log, status := b.git("shop", "log", "--format=%s"), b.git("shop", "status", "--porcelain"); log != "Open the shop" || status != "" {
		t.Errorf("the checkout has changed: %s\n%s", log, status)
	}
}
