package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"andon/dispatcher/keeper"
	"andon/internal/task"
	"andon/internal/wire"
)

// wantOnce checks that a request to the model has each of some parts exactly once.
func wantOnce(t *testing.T, request string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if n := strings.Count(request, part); n != 1 {
			t.Errorf("the model received %q %d times", part, n)
		}
	}
}

// hangUp is a step that never replies. It closes arrived, and waits for the agent to go away.
func hangUp(arrived chan<- struct{}) modelStep {
	return func(r *http.Request) modelReply {
		close(arrived)
		<-r.Context().Done()
		return modelReply{status: http.StatusInternalServerError}
	}
}

func (s *agentServer) waitForRequest(arrived <-chan struct{}) {
	s.t.Helper()
	eventually(s.t, "the model gets a request", func() bool {
		select {
		case <-arrived:
			return true
		default:
			return false
		}
	})
}

func (s *agentServer) wantResumed(runs []wire.Run, want string) {
	s.t.Helper()
	if got := toJSON(wire.ConvertAll(runs, func(r wire.Run) bool { return r.Resumed })); got != want {
		s.t.Errorf("the runs that resumed are %s, want %s:\n%s", got, want, s.andon("log", string(runs[0].TaskID)))
	}
}

func TestARealAgentKeepsOneConversationAndEachRunPaysItsShare(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		for _, mode := range []task.SandboxMode{task.SandboxRequired, task.SandboxOff} {
			t.Run(string(mode), func(t *testing.T) { continueThroughEveryEnding(t, agent, mode) })
		}
	})
}

// continueThroughEveryEnding takes a card through a question, Send now, a killed keeper and a reminder.
func continueThroughEveryEnding(t *testing.T, agent task.Agent, mode task.SandboxMode) {
	const secret = `k-"quoted"-31415926`
	s := newPricedServer(t, agent, object{"allow_shell": true, "sandbox": mode, "pass_env": []string{"SHOP_PASSWORD"}})
	s.env = append(s.env, "SHOP_PASSWORD="+secret)
	s.writeFile("shop/prices.txt", "The key is "+secret+"\n")
	s.git("shop", "commit", "-qam", "Leak the key")
	s.setPricedSteps(
		s.shellStep("cat prices.txt; printf counted-%s 42"),
		callTool("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"}),
		sayText("I await the answer."),
	)
	s.start()
	id := s.createUnassigned("The menu", "--assignee", "coder", "--body", "List all that we bake.")
	s.waitForCard(id, task.Blocked, task.RunBlocked)
	wantContains(t, s.model.requestBody(1), "31415926")

	// The second run is stopped in the middle of a command. Codex may leave that running, and ask the model again.
	s.setPricedSteps(s.shellStep("sleep 600"), hangUp(make(chan struct{})))
	s.andon("unblock", id, "--reason", "Scones, always")
	eventually(t, "the card shows the command and its tokens", func() bool {
		runs := s.showCard(id).Runs
		run := runs[len(runs)-1]
		return strings.Contains(wire.OrZero(run.LatestAction), "sleep 600") && wire.OrZero(run.InputTokens) == tokensIn
	})
	wantOnce(t, s.model.requestBody(0), "List all that we bake.", "I await the answer.", "Scones, always")
	wantContains(t, s.model.requestBody(0), "is [masked]")
	wantNotContains(t, s.model.requestBody(0), "31415926")

	// The pause keeps the second run from taking a step that is meant for the third.
	s.andon("profiles", "pause", "coder")
	s.andon("comment", id, "Make them vegan", "--interrupt")
	s.waitForCard(id, task.Ready, task.RunBlocked, task.Reclaimed)

	// The third loses its keeper while it waits for the model.
	waiting := make(chan struct{})
	s.setPricedSteps(s.shellStep("printf weighed-%s 48"), s.shellStep("sleep 1"), hangUp(waiting))
	s.andon("profiles", "resume", "coder")
	s.waitForRequest(waiting)
	wantOnce(t, s.model.requestBody(0), "Scones, always", "Make them vegan")
	s.setPricedSteps(sayText("That should be all."), completeStep("Listed them"), sayText("Done."))
	s.killKeeper()

	show := s.waitForCard(id, task.Done, task.RunBlocked, task.Reclaimed, task.Interrupted, task.Completed)
	wantOnce(t, s.model.requestBody(-1), "List all that we bake.", "counted-42", "Scones, always", "Make them vegan",
		"weighed-48", "That should be all.")
	s.wantResumed(show.Runs, "[false,true,true,true]")
	// Claude Code never says what it has cost if it is killed with its keeper. Its tokens are still known.
	if lost := &show.Runs[2]; agent == task.Claude && lost.CostUSD == nil {
		lost.CostUSD = new((2 * replyCost).Dollars())
	}
	wantReplies(t, show.Runs, 3, 1, 2, 3)
	for _, run := range show.Runs {
		if *run.ConversationID != *show.Runs[0].ConversationID || run.Warning != nil {
			t.Errorf("a run is %s", toJSON(run))
		}
	}
	wantContains(t, s.andon("log", id), "│ That should be all.\n", "it is reminded", "3,000 tokens in, 300 out")
	s.wantPlainLogs(id, len(show.Runs))

	conversations := filepath.Join(string(s.home), "conversations")
	stored := filesWith(t, s.dir, "counted-42")
	for _, path := range stored {
		if !strings.HasPrefix(path, conversations) && filepath.Base(path) != "log" {
			t.Errorf("the conversation is also in %s", path)
		}
	}
	if leaks := filesWith(t, conversations, "31415926"); len(leaks) > 0 || len(stored) < 2 {
		t.Errorf("the conversation is in %v, and the secret in %v", stored, leaks)
	}
}

// wantPlainLogs checks that the agent has printed nothing that Andon does not understand.
func (s *agentServer) wantPlainLogs(id string, attempts int) {
	s.t.Helper()
	for attempt := 1; attempt <= attempts; attempt++ {
		wantNotContains(s.t, s.andon("log", id, "--run", fmt.Sprint(attempt)), `"type":`, "error: ", "WARNING")
	}
}

// killKeeper kills the keeper of the server's only open run.
func (s *agentServer) killKeeper() {
	s.t.Helper()
	for _, folder := range must(filepath.Glob("/proc/[0-9]*"))(s.t) {
		line, _ := os.ReadFile(folder + "/cmdline") // The process may have just exited.
		if strings.HasPrefix(string(line), s.home.Binary()+"\x00"+keeper.Verb+"\x00") {
			noError(s.t, syscall.Kill(must(strconv.Atoi(filepath.Base(folder)))(s.t), syscall.SIGKILL))
			return
		}
	}
	s.t.Fatal("no keeper is running")
}

func TestARealAgentStartsAfreshIfItsConversationIsDamaged(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newPricedServer(t, agent, nil)
		ask := callTool("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"})
		s.setPricedSteps(ask, sayText("I await the answer."))
		s.start()
		id := s.createCard("coder", "List all that we bake.")
		s.waitForCard(id, task.Blocked, task.RunBlocked)
		for _, path := range filesWith(t, filepath.Join(string(s.home), "conversations"), "I await the answer.") {
			noError(t, os.Truncate(path, 40))
		}

		s.setPricedSteps(completeStep("Listed them"), sayText("Done."))
		s.andon("unblock", id, "--reason", "Scones, always")
		show := s.waitForCard(id, task.Done, task.RunBlocked, task.Completed)
		wantContains(t, s.model.requestBody(0), "List all that we bake.", "Scones or muffins?", "Scones, always")
		wantContains(t, s.andon("log", id), "starting a new conversation", "damaged")
		s.wantResumed(show.Runs, "[false,false]")
		wantReplies(t, show.Runs, 2, 2)
	})
}

func TestARealAgentResumesWithTheSettingsThatItsProfileHasNow(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		outside := t.TempDir()
		s := newAgentServer(t, agent, object{"allow_shell": true, "model": "old-model", "writable": []string{outside}})
		s.model.setSteps(
			s.shellStep("touch "+outside+"/first"),
			callTool("kanban_block", object{"reason": "Scones or muffins?", "kind": "needs_input"}),
			sayText("I await the answer."),
		)
		s.start()
		id := s.createCard("coder", "List all that we bake.")
		s.waitForCard(id, task.Blocked, task.RunBlocked)

		changes := strings.NewReplacer(`"allow_shell":true`, `"allow_shell":false`, "old-model", "new-model")
		s.writeFile(".andon/config.yaml", changes.Replace(s.readFile(".andon/config.yaml")))
		s.andon("reload")
		wantNewModel := func(r *http.Request) modelReply {
			var body struct{ Model string }
			_ = json.NewDecoder(r.Body).Decode(&body) // Gemini CLI names its model in the path instead.
			wantContains(t, body.Model+r.URL.Path, "new-model")
			return completeStep("Listed them")(r)
		}
		s.model.setSteps(s.shellStep("touch "+outside+"/second"), wantNewModel, sayText("Done."))
		s.andon("unblock", id, "--reason", "Scones, always")
		s.wantResumed(s.waitForCard(id, task.Done, task.RunBlocked, task.Completed).Runs, "[false,true]")
		if !fileExists(outside+"/first") || fileExists(outside+"/second") {
			t.Errorf("its commands have left %s", listFiles(t, outside))
		}
	})
}

func TestARealAgentContinuesItsReviewInANewFolder(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent task.Agent) {
		s := newAgentServer(t, agent, object{"reviewer": "coder"})
		s.model.setSteps(
			s.writeStep("menu.txt", "scones\n"),
			completeStep("Wrote the menu"),
			sayText("The worker rests."),
			callTool("kanban_request_changes", object{"comments": []object{
				{"path": "menu.txt", "line": 1, "body": "Add the drinks"},
			}}),
			sayText("The reviewer rests."),
			// The worker starts again with request 5.
			s.writeStep("drinks.txt", "oolong\n"),
			completeStep("Added them"),
			sayText("Done."),
			// The reviewer starts again with request 8.
			s.readStep("drinks.txt"),
			callTool("kanban_approve", object{"summary": "It has drinks"}),
			sayText("Approved."),
		)
		s.start()
		id := s.createUnassigned("The menu", "--assignee", "coder", "--body", "List all that we bake.")
		show := s.waitForCard(id, task.Done, task.Completed, task.ChangesRequested, task.Completed, task.Approved)

		s.wantResumed(show.Runs, "[false,false,true,true]")
		wantOnce(t, s.model.requestBody(5), "List all that we bake.", "The worker rests.", "Add the drinks")
		wantNotContains(t, s.model.requestBody(5), "The reviewer rests.")
		wantOnce(t, s.model.requestBody(8), "List all that we bake.", "The reviewer rests.", "+oolong")
		wantNotContains(t, s.model.requestBody(8), "The worker rests.")
		if strings.Count(s.model.requestBody(9), "oolong") <= strings.Count(s.model.requestBody(8), "oolong") {
			t.Errorf("the reviewer could not read its new folder:\n%s", s.andon("log", id))
		}
	})
}
