package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"andon/internal/task"
)

func FuzzNoOutputBreaksAReaderAndNoToolsOutputBlamesTheProfile(f *testing.F) {
	for _, seed := range []string{
		`{"type":"result","is_error":true,"api_error_status":429}`,
		`{"type":"assistant","message":{"content":[{"type":"tool_use","input":[]}]}}`,
		`{"type":"turn.failed","error":{"message":"You’ve hit your usage limit. try again at 2:52 PM."}}`,
		`{"type":"message","role":"assistant","content":7}`,
		"429\n",
	} {
		f.Add([]byte(seed))
	}
	results := map[task.Agent]string{
		task.Claude: `{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":%s}]}}`,
		task.Codex: `{"type":"item.completed",` +
			`"item":{"type":"command_execution","status":"failed","aggregated_output":%s}}`,
		task.Gemini: `{"type":"tool_result","status":"error","output":%s}`,
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		for _, agent := range task.Agents {
			entry, worked := NewReader(agent, nil).Read(line)
			kept := string(bytes.TrimSpace(line))
			if !json.Valid(line) && (worked || !strings.Contains(entry, kept)) {
				t.Fatalf("%s turns %q into %q", agent, line, entry)
			}
			quoted, _ := json.Marshal(string(line))
			r := NewReader(agent, nil)
			_, worked = r.Read(fmt.Appendf(nil, results[agent], quoted))
			if !worked || r.Report(new(1)).Outcome != "" {
				t.Fatalf("%s takes the tool's output %q for %+v", agent, line, r.Report(new(1)))
			}
		}
	})
}
