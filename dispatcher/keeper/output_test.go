package keeper

import (
	"os"
	"strings"
	"testing"

	"andon/internal/secret"
	"andon/internal/task"
)

const password = "hunter2-hunter2"

func (r *run) addPassword() {
	r.spec.Env = append(r.spec.Env, "PASSWORD="+password)
	r.spec.Secrets = secret.NewSet(password)
}

// newAgentRun prepares a run whose worker prints the lines as Claude Code would, and then runs the script.
func newAgentRun(t *testing.T, script string, lines ...string) *run {
	t.Helper()
	r := newClaudeRun(t, "cat events; "+script)
	r.spec.AgentLaunch.Reminder = ""
	check(t, os.WriteFile(r.path("events"), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return r
}

func TestSecretsAreMaskedInTheLogAndTheExitRecord(t *testing.T) {
	r := newRun(t, `printf 'split: hunter2'; sleep 0.05; echo -hunter2; echo "error: $PASSWORD is wrong" >&2; exit 1`)
	r.addPassword()
	exit := r.runToEnd()

	wantEqual(t, "the log", r.log(), "split: [masked]\nerror: [masked] is wrong\n")
	wantEqual(t, "the error line", exit.ErrorLine, "error: [masked] is wrong")
	wantEqual(t, "the last line", exit.LastLine, "error: [masked] is wrong")
}

func TestASecretThatColourCodesSplitIsMaskedInTheError(t *testing.T) {
	r := newRun(t, `printf 'error: \033[31mhunter2\033[m-hunter2 is wrong\n'; exit 1`)
	r.addPassword()

	wantEqual(t, "the error line", r.runToEnd().ErrorLine, "error: [masked] is wrong")
}

func TestOutputThatEndsLikeTheStartOfASecretIsKept(t *testing.T) {
	r := newRun(t, "printf 'a hunter'")
	r.addPassword()

	wantEqual(t, "the last line", r.runToEnd().LastLine, "a hunter")
	wantEqual(t, "the log", r.log(), "a hunter")
}

func TestSecretsAreMaskedInTheCheck(t *testing.T) {
	r := newRun(t, "exit 0")
	r.addPassword()
	r.spec.Check = []string{"sh", "-c", "echo " + password + "; exit 1"}
	exit := r.runToEnd()

	wantEqual(t, "the log", r.log(), "\n[andon: running the check: sh -c echo [masked]; exit 1]\n[masked]\n")
	wantEqual(t, "the result", *exit.Check, task.CheckResult{Error: "exit 1: [masked]", Output: "[masked]"})
}

func TestAnAgentsEventsBecomeATranscript(t *testing.T) {
	r := newAgentRun(t, "exit 0",
		`{"type":"system","subtype":"init","session_id":"c1","model":"m"}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"It is hunter2\u002dhunter2."}]}}`,
		`not JSON`,
		`{"type":"result","total_cost_usd":0.41,"usage":{"input_tokens":1200,"output_tokens":30}}`,
	)
	r.addPassword()
	exit := r.runToEnd()

	wantEnding(t, exit, "exited, code 0")
	const want = "[conversation c1, m]\n│ It is [masked].\nnot JSON\n[1,200 tokens in, 30 out; cost $0.41]\n"
	wantEqual(t, "the log", r.log(), want)
	wantEqual(t, "the error line", exit.ErrorLine, "It is [masked].")
	wantEqual(t, "the conversation", exit.Usage.Conversation, "c1")
	wantEqual(t, "the cost", exit.Usage.FormatCost(), "$0.41")
	heartbeat, err := r.dir.LastHeartbeat()
	check(t, err)
	if heartbeat.IsZero() {
		t.Error("the agent's work left no heartbeat")
	}
}

func TestASecretIsMaskedBeforeAnAgentsLongTextIsTruncated(t *testing.T) {
	// The transcript keeps 300 characters of a line of a tool's result, which ends in the middle of the password.
	result := strings.Repeat("x", 290) + password
	r := newAgentRun(t, "exit 0",
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"`+result+`"}]}}`)
	r.addPassword()
	r.runToEnd()
	wantContains(t, "the log", r.log(), "x[masked]\n")
}

func TestAnAgentsRateLimitIsRecorded(t *testing.T) {
	r := newAgentRun(t, `echo "a warning" >&2; exit 1`,
		`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":1800000000}}`,
		`{"type":"result","is_error":true,"result":"Too many requests","api_error_status":429}`,
	)
	exit := r.runToEnd()

	wantEnding(t, exit, "exited, code 1")
	wantEqual(t, "the agent's outcome", exit.AgentOutcome, task.RateLimited)
	wantEqual(t, "the reset time", exit.ResetAt.Unix(), 1800000000)
	wantEqual(t, "the error line", exit.ErrorLine, "Too many requests")
	wantContains(t, "the log", r.log(), "a warning\n")
}

func TestAnAgentsOverlongLineIsLoggedUnparsed(t *testing.T) {
	long := strings.Repeat("x", 5<<20)
	r := newAgentRun(t, "exit 0", long+password, `{"type":"system","subtype":"init","session_id":"c1"}`)
	r.addPassword()
	r.runToEnd()

	if log := r.log(); log != long+"[masked]\n[conversation c1]\n" {
		t.Errorf("the log has %d bytes, and ends with %q", len(log), log[max(0, len(log)-60):])
	}
}
