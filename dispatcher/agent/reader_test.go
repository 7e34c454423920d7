package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"andon/internal/secret"
	"andon/internal/task"
)

func read(agent task.Agent, code int, lines ...string) (log string, report Report) {
	r := NewReader(agent, []string{"ANDON_WORKSPACE=/shop", "TZ=UTC"})
	for _, line := range lines {
		entry, _ := r.Read([]byte(line + "\n"))
		log += entry
	}
	return log + r.Flush(), r.Report(&code)
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// In each of these runs the tools and the model mention 429 and 401, which must not affect the outcome.
func TestAGoodRunReadsAsPlainLines(t *testing.T) {
	for _, agent := range []task.Agent{task.Claude, task.Codex, task.Gemini} {
		output := readFile(t, string(agent)+".jsonl")
		log, report := read(agent, 0, strings.Split(output, "\n")...)
		if log != readFile(t, string(agent)+".txt") {
			t.Errorf("the log of %s is:\n%s", agent, log)
		}
		if report.Outcome != "" || report.Error != "" || report.Conversation != "c1" ||
			report.LastMessage != "Fixed the 429." || report.total.Tokens.Input != 1200 {
			t.Errorf("%s reports %+v", agent, report)
		}
	}
}

func TestTheOutcomeOfAFailure(t *testing.T) {
	codex := func(message string) string { return `{"type":"turn.failed","error":{"message":"` + message + `"}}` }
	gemini := func(message string) string {
		return `{"type":"result","status":"error","error":{"message":"` + message + `"}}`
	}
	claude := func(kind, status string) string {
		return `{"type":"assistant","error":"` + kind + `"}` + "\n" +
			`{"type":"result","subtype":"success","is_error":true,"result":"no","api_error_status":` + status + `}`
	}
	for _, c := range []struct {
		agent  task.Agent
		code   int
		output string
		want   task.Outcome
	}{
		{task.Claude, 1, claude("rate_limit", "429"), task.RateLimited},
		{task.Claude, 1, claude("billing_error", "400"), task.Unauthorized},
		{task.Claude, 1, claude("authentication_failed", "null"), task.Unauthorized},
		{task.Claude, 1, claude("unknown", "403"), task.Unauthorized},
		{task.Claude, 1, claude("server_error", "500"), task.RateLimited},
		{task.Claude, 0, `{"type":"system","subtype":"init","mcp_servers":[{"name":"andon","status":"failed"}]}`, ""},
		{task.Codex, 1, codex("exceeded retry limit, last status: 429 Too Many Requests"), task.RateLimited},
		{task.Codex, 1, codex("You’ve hit your usage limit."), task.RateLimited},
		{task.Codex, 1, codex("Quota exceeded. Check your plan and billing details."), task.Unauthorized},
		{task.Codex, 1, codex("unexpected status 401 Unauthorized"), task.Unauthorized},
		{task.Codex, 1, codex("unexpected status 404: unexpected status 429"), ""},
		{task.Gemini, 173, gemini("quota"), task.RateLimited},
		{task.Gemini, 145, gemini("no"), task.Unauthorized},
		{task.Gemini, 147, gemini("billing"), task.Unauthorized},
		{task.Gemini, 144, gemini("API key not valid"), task.Unauthorized},
		{task.Gemini, 41, "", task.Unauthorized},
		{task.Gemini, 144, gemini("line 429 is too long"), ""},
	} {
		_, report := read(c.agent, c.code, strings.Split(c.output, "\n")...)
		if report.Outcome != c.want || report.Error == "" {
			t.Errorf("%s gives %+v, want %q", c.output, report, c.want)
		}
	}
}

func TestCodexsResetTimeIsLocalAndRoundedUp(t *testing.T) {
	zone := time.FixedZone("east", 7200)
	now := time.Date(2027, 3, 1, 9, 0, 0, 0, zone)
	for message, want := range map[string]time.Time{
		"or try again at 2:52 PM.":                  time.Date(2027, 3, 1, 14, 53, 0, 0, zone),
		"Try again at Mar 3rd, 2027 12:05 AM.":      time.Date(2027, 3, 3, 0, 6, 0, 0, zone),
		"try again later":                           {},
		"or try again at Smarch 3rd, 2027 1:00 AM.": {},
	} {
		if got := codexResetTime(message, now); !got.Equal(want) {
			t.Errorf("%q gives %v", message, got)
		}
	}
}

func TestAnUnknownLineIsKeptAndMeansNothing(t *testing.T) {
	for _, agent := range task.Agents {
		for _, line := range []string{
			`{"type":"novelty","error":"rate_limit"}`, `{"type":"result","is_error":tr`, `{"type":7}`,
			"plain %s words", "[1]", "null", "429", "\xff\x00",
			strings.Repeat("[", 1<<20),
		} {
			if log, report := read(agent, 0, line); log != line+"\n" || report != (Report{}) {
				t.Errorf("%s turns %.40q into %.40q and %+v", agent, line, log, report)
			}
		}
	}
}

func TestEachResultIsLoggedUnderItsOwnCall(t *testing.T) {
	call := func(id string) string { return `{"type":"tool_use","tool_id":"` + id + `","tool_name":"` + id + `"}` }
	result := func(id string) string {
		return `{"type":"tool_result","tool_id":"` + id + `","output":"of ` + id + `"}`
	}
	for want, lines := range map[string][]string{
		"→ a\n    of a\n→ b\n    of b\n":      {call("a"), call("b"), result("a"), result("b")},
		"→ a\n→ b\n    of b\n→ a\n    of a\n": {call("a"), call("b"), result("b"), result("a")},
		"→ a\n→ b\n":                          {call("a"), call("b")},
	} {
		if log, _ := read(task.Gemini, 0, lines...); log != want {
			t.Errorf("the log is\n%swant\n%s", log, want)
		}
	}
}

func TestAStreamedMessageIsMarkedAndMaskedWhole(t *testing.T) {
	r := NewReader(task.Gemini, nil)
	r.Secrets = secret.NewSet("first\nsecond")
	for _, chunk := range []string{`It is fir`, `st\nsecond.\n\n→ By`, `e`} {
		r.Read([]byte(`{"type":"message","role":"assistant","content":"` + chunk + `"}`))
	}
	if log := r.Flush(); log != "│ It is [masked].\n│ \n│ → Bye\n" {
		t.Errorf("the log is %q", log)
	}
}
