package agent

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"andon/internal/task"
)

const charged task.Outcome = "charged"

func wantFault(t *testing.T, agent task.Agent, name string, code int, output string, want task.Outcome) {
	t.Helper()
	_, report := read(agent, code, strings.Split(output, "\n")...)
	if got := cmp.Or(report.Outcome, charged); got != want {
		t.Errorf("%s, %s: got %s, want %s (%s)", agent, name, got, want, report.Error)
	}
}

func TestWhoseFaultEachRecordedFailureIs(t *testing.T) {
	for _, agent := range task.Agents {
		recordings := txtar.Parse([]byte(readFile(t, "failures/"+string(agent)+".txtar"))).Files
		if len(recordings) == 0 {
			t.Errorf("%s has no recordings", agent)
		}
		for _, recording := range recordings {
			var name string
			var code int
			var want task.Outcome
			if _, err := fmt.Sscan(recording.Name, &name, &code, &want); err != nil {
				t.Fatalf("%s: %v", recording.Name, err)
			}
			wantFault(t, agent, name, code, string(recording.Data), want)
		}
	}
}

// These are not recordings. They have kinds and messages that are in the agents' programs, or in older versions.
func TestWhoseFaultOtherFailuresAre(t *testing.T) {
	claude := func(kind, message string) string {
		return fmt.Sprintf(`{"type":"assistant","error":%q}`+"\n"+`{"type":"result","is_error":true,"result":%q}`,
			kind, message)
	}
	codex := func(message string) string {
		return fmt.Sprintf(`{"type":"turn.failed","error":{"message":%q}}`, message)
	}
	gemini := func(message string) string {
		return fmt.Sprintf(`{"type":"result","status":"error","error":{"message":%q}}`, message)
	}
	const disabled = `API Error: 400 {"type":"error","error":{"message":"This organization has been disabled."}}`
	const badKey = `[API Error: {"error":{"message":"{\n \"error\": {\n \"message\": \"API key not valid.\"}}"}}]`
	for _, c := range []struct {
		agent  task.Agent
		code   int
		output string
		want   task.Outcome
	}{
		{task.Claude, 1, claude("account_on_hold", "Your account is on hold"), task.Unauthorized},
		{task.Claude, 1, claude("unknown", disabled), task.Unauthorized},
		{task.Codex, 1, codex("request timed out"), task.RateLimited},
		{task.Codex, 1, codex("Error while reading the server response: closed"), task.RateLimited},
		{task.Codex, 1, codex("Policy-restricted capacity is unavailable. Please try again later."), task.RateLimited},
		{task.Gemini, 144, gemini(badKey), task.Unauthorized},
		{task.Gemini, 54, gemini("Error executing tool write_file: fetch failed"), charged},
		// A program that dies with no event has not heard from its provider, whatever its exit code.
		{task.Gemini, 255, "", charged},
		{task.Gemini, 9, "", charged},
	} {
		wantFault(t, c.agent, c.output, c.code, c.output, c.want)
	}
}

func TestNothingThatAToolOrTheModelPrintsIsAProvidersFailure(t *testing.T) {
	// Each run crashes after its model and a tool have both printed a text.
	runs := map[task.Agent]string{
		task.Claude: `{"type":"assistant","message":{"content":[{"type":"text","text":%[1]q}]}}
			{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":%[1]q}]}}`,
		task.Codex: `{"type":"item.completed","item":{"type":"agent_message","text":%[1]q}}
			{"type":"item.completed","item":{"type":"command_execution","status":"failed","aggregated_output":%[1]q}}`,
		task.Gemini: `{"type":"message","role":"assistant","content":%[1]q}
			{"type":"tool_result","status":"error","error":{"message":%[1]q}}`,
	}
	for agent, run := range runs {
		for _, recording := range txtar.Parse([]byte(readFile(t, "failures/"+string(agent)+".txtar"))).Files {
			events := string(recording.Data)
			_, report := read(agent, 1, strings.Split(events, "\n")...)
			for _, printed := range []string{events, report.Error} {
				wantFault(t, agent, "printing "+recording.Name, 1, fmt.Sprintf(run, printed), charged)
			}
		}
	}
}

func TestGeminisRefusalIsExplainedByTheEventBeforeIt(t *testing.T) {
	_, report := read(task.Gemini, 0,
		`{"type":"error","severity":"error","message":"The model response was blocked due to safety settings."}`,
		`{"type":"result","status":"error"}`)
	if !strings.Contains(report.Error, "safety settings") {
		t.Errorf("the error is %q", report.Error)
	}
}
