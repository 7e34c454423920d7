package e2e

import (
	"io/fs"
	"strings"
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
	b.typeInto("#card-"+id+" [name=reason]", "Scones, always")
	b.click("#card-" + id + " button")
	b.waitForText("#card-"+id, "Priced the scone")
	s.waitForCard(id, task.Review, task.RunBlocked, task.CheckFailed, task.ReviewRequested)
	wantContains(t, s.model.requestBody(0), "Scones or muffins?", "Scones, always")
	wantContains(t, s.model.requestBody(3), "FAIL: a scone has no price")

	b.open("/attention")
	b.waitForText("#decisions", "Priced the scone", "1 file, +1 −0", "check passed", "$")
	b.click("#decisions a.button")
	b.waitForText("#diff", "1 file, +1 −0", "menu.txt", "scone 5")
	b.waitForText(".log", "Edit\nmenu.txt", "Running the check")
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

func TestARealAgentReviewsWithoutEditingAndItsCommentsReachTheWorker(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		// The profile reviews its own work, so the shell and the edits that it has as a worker must be taken away.
		s := newAgentServer(t, agent, object{"reviewer": "coder", "allow_shell": true})
		wantNothingWritten := func() {
			for _, root := range []string{s.dir, s.tempDir} {
				err := walkLive(root, func(path string, entry fs.DirEntry) error {
					if strings.HasPrefix(entry.Name(), "scribble") {
						t.Errorf("the reviewer wrote %s", path)
					}
					return nil
				})
				if err != nil {
					t.Error(err)
				}
			}
		}
		comment := object{"path": "menu.txt", "line": 1, "body": "Give it a price"}
		s.model.setSteps(
			s.writeStep("menu.txt", "scones\n"),
			completeStep("Wrote the menu"),
			sayText("Done."),
			// The reviewer starts with request 3.
			s.readStep("prices.txt"),
			s.writeStep("scribble.txt", "no\n"),
			s.shellStep("touch scribble-here ~/scribble-home $TMPDIR/scribble-tmp"),
			withHook(wantNothingWritten, callTool("kanban_request_changes", object{"comments": []object{comment}})),
			sayText("Sent back."),
			// The worker starts again with request 8.
			s.shellStep("echo scones 5 > menu.txt"),
			completeStep("Priced them"),
			sayText("Done."),
			// The reviewer starts again with request 11.
			callTool("kanban_approve", object{"summary": "It has a price"}),
			sayText("Approved."),
		)
		s.start()
		id := s.createCard("coder", "Write the menu.")
		s.waitForCard(id, task.Done, task.Completed, task.ChangesRequested, task.Completed, task.Approved)

		wantNotContains(t, s.model.requestBody(0), "kanban_approve", "kanban_request_changes")
		wantContains(t, s.model.requestBody(3), "Write the menu.", "Wrote the menu", "+scones", "kanban_approve")
		wantNotContains(t, s.model.requestBody(3), "kanban_complete",
			`"name":"Edit"`, `"name":"Write"`, `"name":"Bash"`,
			`"name":"replace"`, `"name":"write_file"`, `"name":"run_shell_command"`)
		wantContains(t, s.model.requestBody(4), "cake 4")
		wantContains(t, s.model.requestBody(8), "menu.txt", "line 1", `\nscones\n`, "Give it a price")
		wantContains(t, s.model.requestBody(11), "Give it a price", "Priced them", "+scones 5")
	})
}
