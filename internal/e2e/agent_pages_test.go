package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

// claudeLine returns a command that prints one part of a message as Claude Code does.
func claudeLine(role string, part object) string {
	return "printf '%s\\n' '" + toJSON(object{"type": role, "message": object{"content": []object{part}}}) + "'\n"
}

func claudeCall(command, result string, failed bool) string {
	call := object{"type": "tool_use", "id": command, "name": "Bash", "input": object{"command": command}}
	return claudeLine("assistant", call) +
		claudeLine("user", object{"type": "tool_result", "tool_use_id": command, "content": result, "is_error": failed})
}

// startServerWithScriptedClaude starts a server whose profile "mimic" runs the file attempt-N of its HOME in place of
// Claude Code, where N is the number of the attempt.
func startServerWithScriptedClaude(t *testing.T, settings string) *server {
	t.Helper()
	s := startServerWithFakeClaude(t, settings)
	s.writeFile("bin/claude", "#!/bin/sh\n"+`echo '{"type":"system","subtype":"init","session_id":"c1"}'`+
		"\nexec sh -e ~/attempt-$ANDON_ATTEMPT\n")
	noError(t, os.Chmod(s.path("bin/claude"), 0o700))
	return s
}

// wantAccessible checks the page on small screens, and with axe-core if that is installed.
func (b *browser) wantAccessible() {
	b.t.Helper()
	b.wantFitsSmallScreens()
	b.t.Run("axe", func(t *testing.T) { b.wantNoAxeViolations(axeSource(t)) })
}

func TestAPersonFollowsAndSteersAnAgentOnItsPage(t *testing.T) {
	s := startServerWithScriptedClaude(t, "max_cost_usd: 5")
	var manyCalls strings.Builder
	for n := range 60 {
		manyCalls.WriteString(claudeCall(fmt.Sprint("step ", n), "done", false))
	}
	message := object{"type": "text", "text": "A **plan**:\n\n| a | b |\n|---|--:|\n| 1 | 2 |"}
	s.writeFile("attempt-1", claudeLine("assistant", message)+
		claudeCall("make "+strings.Repeat("everything ", 20), "no rule", true)+
		shellWaitFor("more")+"\n"+manyCalls.String()+
		shellWaitFor("report")+"andon worker heartbeat >&2\n"+shellWaitFor("never"))
	s.writeFile("attempt-2", claudeCall("second try", "ok", false)+shellWaitFor("never"))
	id := s.createCard("mimic", "Work")
	b := s.openBrowser(t)
	const field = "#comment [name=body]"

	b.subtest(s, "the latest action", func(*testing.T) {
		b.waitForText(cardIn("running", id), "Bash make everything", "$5.00")
		b.wantAccessible()
		b.open("/runs/1")
		b.waitForText("#progress", "Bash make everything")
		b.wantAccessible()
	})
	b.subtest(s, "an open fold and a draft outlive updates, and the log is followed", func(*testing.T) {
		b.open("/tasks/" + id)
		b.waitForText(".log .message strong", "plan")
		b.waitForText(".call.failed summary", "Failed")
		b.runScript(elementJS(".call summary") + ".focus()")
		b.typeKeys("\r")
		b.waitForText(".call[open]", "no rule")
		b.typeInto(field, "Use ")
		s.touch("more")
		b.waitForText("#standing", "Bash step 59")
		b.waitForText(".log", "step 59")
		b.waitForCount(".call[open]", 1)
		b.waitForText(".call[open]", "no rule")
		b.waitForExpr(`(e => e.scrollHeight > e.clientHeight && e.scrollTop === 0)(`+elementJS(".log")+`)`, true)
		b.waitForValue(field, "Use ")
	})
	b.subtest(s, "Enter comments, and the receipt follows", func(*testing.T) {
		b.typeKeys("yen\r")
		b.waitForText(".receipt", "Not received yet")
		s.touch("report")
		b.waitForText(".receipt", "Received by attempt 1")
		b.click("#notice [data-dismiss]")
		b.wantAccessible()
	})
	b.subtest(s, "a double click on Send now stops one attempt", func(t *testing.T) {
		b.typeInto(field, "Stop that")
		b.doubleClick(elementJS("#send-now"), 150*time.Millisecond)
		b.waitForText("#standing", "Bash second try")
		b.waitForText(".timeline", "Received by attempt 2")
		show := s.showCard(id)
		if len(show.Runs) != 2 || show.Runs[1].Outcome != nil || len(show.Comments) != 2 {
			t.Errorf("the card is %s", toJSON(show))
		}
	})
	b.subtest(s, "dragging offers to start over, and Enter does not stop the agent", func(*testing.T) {
		b.open("/")
		b.dragCard(id, "ready")
		b.waitForText("#move", "Start over")
		b.waitForFocus("#move [data-close]")
	})
}

func TestAPersonRaisesACostLimitAndStartsOver(t *testing.T) {
	s := startServerWithScriptedClaude(t, "max_cost_usd: 5")
	s.writeFile("attempt-1", claudeCall("think", "ok", false)+`echo '{"type":"result","total_cost_usd":5.12}'; exit 1`)
	s.writeFile("attempt-2", "andon worker complete --summary ok >&2")
	id := s.createCard("mimic", "Work")
	b := s.openBrowser(t)
	b.allowConsoleErrors("422")
	const label = "Raise the limit to $10.00 and continue"

	b.waitForText(cardIn("blocked", id), label)
	b.dragCard(id, "ready")
	b.waitForText("#notice", "Nothing was done, as it has cost $5.12")
	b.click("#notice [data-dismiss]")
	for _, path := range []string{"/", "/runs", "/tasks/" + id, "/attention"} {
		b.open(path)
		b.waitForText("main", "$5.12")
		b.wantAccessible()
	}

	b.waitForRed(attentionItem(id))
	b.pressShortcuts("jr")
	b.typeKeys("Be brief\t\t ")
	b.waitForExpr(elementJS("[name=fresh]")+".checked", true)
	s.createBlocked("Another", "for an update")
	b.waitForText("main", "for an update")
	b.waitUntilSettled()
	b.runScript(elementJS(attentionItem(id)+" [name=reason]") + ".focus()")
	b.typeKeys("\r")
	b.waitForText("#notice", "Its cost limit is now $10.00", "starts a new conversation")
	eventually(t, "the card is done", func() bool { return s.showCard(id).Task.Status == task.Done })
}

func TestAProfileThatIsHaltedForItsBudgetIsFixedWithAReload(t *testing.T) {
	s := startServer(t, fastConfig+"  unpriced: {agent: codex, daily_budget_usd: 5}")
	b := s.openBrowser(t)
	b.waitForText("#banner button", "Reload config.yaml")
	b.open("/profiles")
	b.waitForText("#profile-unpriced", "needs `prices`", "Reload config.yaml")
	b.wantAccessible()

	b.open("/attention")
	b.waitForText("#profile-unpriced", "needs `prices`", "Fix the profile in config.yaml")
	b.click("#profile-unpriced button")
	b.waitForText("#notice", "The profile unpriced is halted")
	s.writeConfig(fastConfig + "  unpriced: {agent: codex}")
	b.click("#profile-unpriced button")
	b.waitForText("main", "Nothing needs you")
}
