package agent

import (
	"os"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestTheTestedVersionsAreThoseOfTheDocsAndOfCI(t *testing.T) {
	for _, path := range []string{"../../docs/agents.md", "../../.ci/run"} {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, agent := range task.Agents {
			if version := string(TestedVersion(agent)); version == "" || !strings.Contains(string(content), version) {
				t.Errorf("%s does not name %s %s", path, agent, version)
			}
		}
	}
}

func TestVersionsAreFoundAndComparedByNumber(t *testing.T) {
	for output, want := range map[string]Version{
		"2.1.358 (Claude Code)\n":                                      "2.1.358",
		"WARNING: cannot write to /opt/1.2.3/bin\ncodex-cli 0.177.4\n": "0.177.4",
		"0.72.0-preview.1\r\n":                                         "0.72.0",
		"no such option":                                               "",
	} {
		if got := FindVersion(output); got != want {
			t.Errorf("%q has the version %q, want %q", output, got, want)
		}
	}
	if !Version("0.99.9").Before("0.177.4") || Version("0.177.4").Before("0.177.4") || !Version("").Before("0.72.0") {
		t.Error("versions are not compared by their numbers")
	}
}

func TestOnlyAKeyThatTheAgentUsesSignsItIn(t *testing.T) {
	for _, c := range []struct {
		agent         task.Agent
		variable, key string
	}{
		{task.Claude, "CLAUDE_CODE_OAUTH_TOKEN=made-up", "CLAUDE_CODE_OAUTH_TOKEN"},
		{task.Claude, "ANTHROPIC_API_KEY= ", ""},
		{task.Claude, "ANTHROPIC_BASE_URL=http://localhost", ""},
		{task.Codex, "OPENAI_API_KEY=made-up", ""},
		{task.Gemini, "GEMINI_API_KEY=made-up", "GEMINI_API_KEY"},
	} {
		o := Options{Env: []string{"HOME=" + t.TempDir(), c.variable}}
		o.Agent = c.agent
		if got := FindSignIn(o); got.Key != c.key || got.OwnProvider {
			t.Errorf("%s with %s: got %+v", c.agent, c.variable, got)
		}
	}
}
