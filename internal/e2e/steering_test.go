package e2e

import (
	"encoding/json"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestACommentReachesAScriptInTheReplyToItsNextCall(t *testing.T) {
	s := startServer(t, fastConfig)
	steps := `echo up > ~/up-$ANDON_TASK; ` + shellWaitFor("commented") + `
		andon worker heartbeat --json > ~/first-$ANDON_TASK
		andon worker heartbeat --json > ~/second-$ANDON_TASK`
	id := s.createCard("shell", steps)
	plain := "echo up > ~/up-$ANDON_TASK; " + shellWaitFor("commented") + "\necho Exported\nandon worker heartbeat\n"
	quiet := s.createCard("shell", plain)
	told := s.createCard("agent", plain+"andon worker complete --summary ok")
	for _, card := range []string{id, quiet, told} {
		s.waitForLine("up-" + card)
		s.andon("comment", card, "Use schema 2")
	}
	if comment := s.showCard(id).Comments[0]; comment.ReceivedBy != nil {
		t.Errorf("before any call, the comment is %s", toJSON(comment))
	}
	s.wantRefused("its worker is a script", "comment", id, "Stop", "--interrupt")
	s.touch("commented")

	show := s.waitForCard(id, task.Done, task.Completed)
	var first, second wire.WorkerRun
	noError(t, json.Unmarshal([]byte(s.readFile("first-"+id)), &first))
	noError(t, json.Unmarshal([]byte(s.readFile("second-"+id)), &second))
	if toJSON(first.Comments) != toJSON(show.Comments) || toJSON(second.Comments) != "[]" ||
		wire.OrZero(show.Comments[0].ReceivedBy) != 1 {
		t.Errorf("the replies have %s and %s, and the card %s",
			toJSON(first.Comments), toJSON(second.Comments), toJSON(show.Comments))
	}
	if summary := *s.waitForCard(quiet, task.Done, task.Completed).LatestSummary; summary != "Exported" {
		t.Errorf("the comment has changed a script's summary to %q", summary)
	}
	s.waitForCard(told, task.Done, task.Completed)
	wantContains(t, s.andon("log", told), "Use schema 2")
}

func TestARealAgentGetsEachCommentBeforeItCanComplete(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, nil)
		s.start()
		id := s.createCard("coder", "Write the menu.", "--triage")
		comment := func(body string) func() {
			return func() {
				if out, err := s.command("comment", id, body).CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			}
		}
		early := modelReply{tool: "kanban_complete", arguments: object{"summary": "Too early"}}
		heartbeat := modelReply{tool: "kanban_heartbeat", arguments: object{"note": "Working"}}
		batch := heartbeat
		batch.then = &early
		s.model.setSteps(
			withHook(comment("Drop the jam"), replyWith(early)),
			withHook(comment("Add butter"), replyWith(batch)),
			withHook(comment("Add scones"), replyWith(heartbeat)),
			completeStep("Scones, and no jam"),
			withHook(comment("Too late"), sayText("Done.")),
		)
		s.andon("promote", id)
		show := s.waitForCard(id, task.Done, task.Completed)

		wantContains(t, s.model.requestBody(1), "your verdict was not recorded", "Drop the jam")
		wantContains(t, s.model.requestBody(2), "Add butter")
		wantContains(t, s.model.requestBody(3), "Add scones")
		receivers := wire.ConvertAll(show.Comments, func(c wire.Comment) *int { return c.ReceivedBy })
		if *show.LatestSummary != "Scones, and no jam" || toJSON(receivers) != "[1,1,1,null]" {
			t.Errorf("the card is %s", toJSON(show))
		}
	})
}

func TestASetupThatCallsAToolTakesNoCommentFromTheAgent(t *testing.T) {
	s := startServerWithScriptedClaude(t, `sandbox: off, setup: [sh, -c, '. ~/setup']`)
	s.writeFile("setup", "echo up > ~/up; "+shellWaitFor("commented")+"\nandon worker heartbeat\n"+
		"echo up > ~/called; "+shellWaitFor("checked"))
	s.writeFile("attempt-1", "andon worker complete --summary Early 2> ~/refusal || andon worker complete --summary ok")
	id := s.createCard("mimic", "Work", "--triage", "--workspace", s.createRepository("shop"))
	s.andon("promote", id, "Add scones")
	s.waitForLine("up")
	s.andon("comment", id, "Drop the jam")
	s.touch("commented")
	s.waitForLine("called")
	if comments := s.showCard(id).Comments; comments[0].ReceivedBy != nil || comments[1].ReceivedBy != nil {
		t.Errorf("before the agent has started, the comments are %s", toJSON(comments))
	}
	s.touch("checked")

	s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, s.readFile("refusal"), "Drop the jam")
}

func TestAFirstCallForALaterPageOfTheCardLosesNoComment(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", shareEnvScript)
	tools := s.connectMCP(t, id)
	s.andon("comment", id, "Use schema 2")
	wantContains(t, tools.call("show", object{"page": 2}), "New comment", "Use schema 2")
}
