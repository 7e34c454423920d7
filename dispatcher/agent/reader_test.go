package agent

import (
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

func read(agent task.Agent, code int, lines ...string) (log string, report Report) {
	r := NewReader(agent, []string{"ANDON_WORKSPACE=/shop", "TZ=UTC"})
	for _, line := range lines {
		entry, _ := r.Read([]byte(line + "\n"))
		log += entry
	}
	return log, r.Report(&code)
}

// Each of these runs has tools and a model that speak of 429 and 401, which must mean nothing.
func TestAGoodRunReadsAsPlainLines(t *testing.T) {
	for agent, c := range map[task.Agent]struct{ output, log string }{
		task.Claude: {`{"type":"system","subtype":"init","session_id":"c1","model":"m","mcp_servers":[{"name":"andon","status":"connected"}]}
{"type":"assistant","message":{"content":[{"type":"thinking"},{"type":"tool_use","name":"Read","input":{"file_path":"/shop/a.log"}}]}}
{"type":"system","subtype":"task_started"}
{"type":"user","message":{"content":[{"type":"tool_result","content":[{"type":"text","text":"API Error: 429\n2\n3\n4\n5\n6\n7\n8"}]}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","name":"mcp__andon__kanban_complete","input":{"summary":"ok"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"<tool_use_error>401</tool_use_error>"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Fixed the 429."}]}}
{"type":"result","total_cost_usd":0.41,"usage":{"input_tokens":1000,"cache_read_input_tokens":200,"output_tokens":30}}`,
			"[conversation c1, m]\n→ Read a.log\n    API Error: 429\n    2\n    3\n    4\n    5\n    6\n    … 2 more lines\n" +
				"→ kanban_complete ok\n    failed: 401\nFixed the 429.\n[1,200 tokens in, 30 out; cost $0.41]\n"},
		task.Codex: {`{"type":"thread.started","thread_id":"c1"}
{"type":"turn.started"}
{"type":"error","message":"unexpected status 429, reconnecting"}
{"type":"item.started","item":{"type":"command_execution","command":"/bin/bash -lc 'cat a.log'"}}
{"type":"item.completed","item":{"type":"command_execution","aggregated_output":"unexpected status 401\n","status":"failed"}}
{"type":"item.completed","item":{"type":"file_change","changes":[{"path":"/shop/a.go","kind":"update"}]}}
{"type":"item.started","item":{"type":"mcp_tool_call","tool":"kanban_complete","arguments":{"summary":"ok"}}}
{"type":"item.completed","item":{"type":"mcp_tool_call","result":{"content":[{"text":"{\"id\":1}"}]},"error":null}}
{"type":"item.completed","item":{"type":"agent_message","text":"Fixed the 429."}}
{"type":"turn.completed","usage":{"input_tokens":1200,"output_tokens":30}}`,
			"[conversation c1]\n[unexpected status 429, reconnecting]\n→ shell cat a.log\n    failed: unexpected status 401\n→ update a.go\n" +
				"→ kanban_complete ok\nFixed the 429.\n[1,200 tokens in, 30 out; cost unknown]\n"},
		task.Gemini: {`{"type":"init","session_id":"c1","model":"m"}
{"type":"message","role":"user","content":"the prompt"}
{"type":"tool_use","tool_name":"run_shell_command","parameters":{"command":"cat a.log"}}
{"type":"tool_result","status":"success","output":"429 API key not valid"}
{"type":"tool_use","tool_name":"mcp_andon_kanban_complete","parameters":{"summary":"ok"}}
{"type":"tool_result","status":"error","error":{"message":"MCP tool 'x' reported tool error with response: [{\"text\":\"no \\\"a\\\"\"}]"}}
{"type":"message","role":"assistant","content":"Fixed "}
{"type":"message","role":"assistant","content":"the 429."}
{"type":"result","status":"success","stats":{"input_tokens":1200,"output_tokens":30}}`,
			"[conversation c1, m]\n→ run_shell_command cat a.log\n    429 API key not valid\n→ kanban_complete ok\n    failed: no \"a\"\n" +
				"Fixed the 429.\n[1,200 tokens in, 30 out; cost unknown]\n"},
	} {
		log, report := read(agent, 0, strings.Split(c.output, "\n")...)
		if log != c.log {
			t.Errorf("the log of %s is:\n%s", agent, log)
		}
		if report.Trouble != "" || report.Error != "" || report.Conversation != "c1" || report.LastWords != "Fixed the 429." || *report.InputTokens != 1200 {
			t.Errorf("%s reports %+v", agent, report)
		}
	}
}

func TestWhoseFaultAFailureIs(t *testing.T) {
	codex := func(message string) string { return `{"type":"turn.failed","error":{"message":"` + message + `"}}` }
	gemini := func(message string) string {
		return `{"type":"result","status":"error","error":{"message":"` + message + `"}}`
	}
	claude := func(kind, status string) string {
		return `{"type":"assistant","error":"` + kind + `"}` + "\n" + `{"type":"result","subtype":"success","is_error":true,"result":"no","api_error_status":` + status + `}`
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
		{task.Claude, 1, claude("server_error", "500"), ""},
		{task.Claude, 0, `{"type":"system","subtype":"init","mcp_servers":[{"name":"andon","status":"failed"}]}`, ""},
		{task.Codex, 1, codex("exceeded retry limit, last status: 429 Too Many Requests"), task.RateLimited},
		{task.Codex, 1, codex("You’ve hit your usage limit."), task.RateLimited},
		{task.Codex, 1, codex("Quota exceeded. Check your plan and billing details."), task.Unauthorized},
		{task.Codex, 1, codex("unexpected status 401 Unauthorized"), task.Unauthorized},
		{task.Codex, 1, codex("unexpected status 500: unexpected status 429"), ""},
		{task.Gemini, 173, gemini("quota"), task.RateLimited},
		{task.Gemini, 145, gemini("no"), task.Unauthorized},
		{task.Gemini, 147, gemini("billing"), task.Unauthorized},
		{task.Gemini, 144, gemini("API key not valid"), task.Unauthorized},
		{task.Gemini, 41, "", task.Unauthorized},
		{task.Gemini, 144, gemini("line 429 is too long"), ""},
	} {
		if _, report := read(c.agent, c.code, strings.Split(c.output, "\n")...); report.Trouble != c.want || report.Error == "" {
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
		if got := codexReset(message, now); !got.Equal(want) {
			t.Errorf("%q gives %v", message, got)
		}
	}
}

func TestAnUnknownLineIsKeptAndMeansNothing(t *testing.T) {
	for _, agent := range task.Agents {
		for _, line := range []string{
			`{"type":"novelty","error":"rate_limit"}`, `{"type":"result","is_error":tr`, `{"type":7}`, "plain %s words", "[1]", "null", "429", "\xff\x00",
			strings.Repeat("[", 1<<20),
		} {
			if log, report := read(agent, 0, line); log != line+"\n" || report != (Report{}) {
				t.Errorf("%s turns %.40q into %.40q and %+v", agent, line, log, report)
			}
		}
	}
}
