package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/internal/secret"
	"andon/internal/task"
)

const testID = "0de51a7f-c302-4c9a-86cb-6e15dd453b52"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func appendTo(t *testing.T, path string, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(t, err)
	_, err = file.WriteString(text)
	check(t, err)
	check(t, file.Close())
}

func testOptions(t *testing.T, agent task.Agent, sandboxed bool) Options {
	return Options{
		AgentSettings: task.AgentSettings{Agent: agent},
		Folder:        t.TempDir(),
		Conversations: t.TempDir(),
		Env:           []string{"HOME=" + t.TempDir()},
		Sandboxed:     sandboxed,
	}
}

func begin(t *testing.T, o Options) *Conversation {
	t.Helper()
	c, err := OpenConversation(o)
	check(t, err)
	check(t, c.Begin())
	return c
}

func TestEachReplyCountsOnceAndSoDoesASubagents(t *testing.T) {
	o := testOptions(t, task.Codex, false)
	day := filepath.Join(o.codexHome(), "sessions", "2027", "01", "02")
	main := filepath.Join(day, "rollout-5-"+testID+".jsonl")
	reply := func(id string) string {
		payload := jsonObject{"response_id": id, "usage": jsonObject{"input_tokens": 100}}
		return toJSON(jsonObject{"type": "token_usage_record", "payload": payload}) + "\n"
	}
	c := begin(t, o)
	report := Report{Conversation: testID}
	appendTo(t, main, reply("a")+strings.Repeat("x", maxLineSize+1)+"\n"+reply("b")[:30])
	if usage := c.Usage(report); *usage.InputTokens != 100 || !usage.Answered || usage.CostUSD != nil {
		t.Errorf("with half a line, the usage is %s", toJSON(usage))
	}
	appendTo(t, main, reply("b")[30:])
	appendTo(t, filepath.Join(day, "rollout-6-child.jsonl"), `{"session_id":"`+testID+`"}`+"\n"+reply("a")+reply("c"))
	usersOwn := filepath.Join(day, "rollout-7-other.jsonl")
	appendTo(t, usersOwn, reply("d"))
	if usage := c.End(report); *usage.InputTokens != 300 {
		t.Errorf("the usage is %s", toJSON(usage))
	}
	check(t, c.Close(nil))
	if left, _ := filepath.Glob(day + "/*"); len(left) != 1 || left[0] != usersOwn {
		t.Errorf("the user's own store has %v", left)
	}
}

func TestClaudeCodesSideCallsCountAlthoughTheyAreNotStored(t *testing.T) {
	_, report := read(task.Claude, 0, `{"type":"result","total_cost_usd":0.5,"usage":{"input_tokens":100},`+
		`"modelUsage":{"large":{"inputTokens":100,"cacheReadInputTokens":20},"small":{"inputTokens":3}}}`)
	usage := begin(t, testOptions(t, task.Claude, true)).End(report)
	if *usage.InputTokens != 123 || *usage.CachedInputTokens != 20 || *usage.CostUSD != 50*task.Cent {
		t.Errorf("the usage is %s", toJSON(usage))
	}
}

func TestGeminiForgetsOnlyAPromptThatWasNotAnswered(t *testing.T) {
	const (
		first  = `{"id":"p1","type":"user","content":[{"text":"Bake"}]}` + "\n"
		reply  = `{"id":"r1","type":"gemini","content":"","model":"m"}` + "\n"
		result = `{"id":"t1","type":"user","content":[{"functionResponse":{"name":"a"}}]}` + "\n"
		second = `{"id":"p2","type":"user","content":[{"text":"More"}]}` + "\n"
		worked = first + reply + result
		// A summary replaces the messages so far, and the latest result starts a new turn.
		summarised = `{"$patch":{"removeIds":["p1","r1"]}}` + "\n" +
			`{"id":"t2","type":"user","content":[{"functionResponse":{}}]}` + "\n"
	)
	for _, c := range []struct{ kept, undone string }{
		{worked, `{"$rewindTo":"p1"}` + "\n" + `{"$set":{}}` + "\n"},
		{worked, `{"$patch":{"removeIds":["p1","r1","t1"]}}` + "\n"},
		{worked + second + `{"$rewindTo":"p2"}` + "\n", ""},
		{worked + summarised + `{"$rewindTo":"t2"}` + "\n", ""},
		{worked + summarised + reply, `{"$rewindTo":"t2"}` + "\n"},
	} {
		o := testOptions(t, task.Gemini, true)
		path := filepath.Join(o.Store(), "session-1-"+testID[:8]+".jsonl")
		appendTo(t, path, c.kept+c.undone)
		check(t, begin(t, o).Resume(testID))
		if data, _ := os.ReadFile(path); string(data) != c.kept {
			t.Errorf("it holds\n%swant\n%s", data, c.kept)
		}
	}
}

func TestAnAgentWithNoHomeCanStillStart(t *testing.T) {
	o := testOptions(t, task.Claude, false)
	o.Env = []string{"HOME=" + os.DevNull}
	check(t, begin(t, o).Close(nil))
}

func TestTheNextRunTakesBackAConversationThatWasLeftInTheUsersHome(t *testing.T) {
	o := testOptions(t, task.Claude, false)
	appendTo(t, filepath.Join(o.claudeHome(), "projects", "shop", testID+".jsonl"), `{"type":"assistant"}`+"\n")
	begin(t, o).Usage(Report{Conversation: testID})

	o.Sandboxed = true
	next, err := OpenConversation(o)
	check(t, err)
	check(t, next.Resume(testID))
	if left, _ := filepath.Glob(o.claudeHome() + "/projects/*"); len(left) > 0 {
		t.Errorf("the user's own store has %v", left)
	}
}

func TestAStoredConversationIsMaskedAndStaysValid(t *testing.T) {
	const key = "line \"one\"\n<line two>"
	o := testOptions(t, task.Gemini, true)
	c := begin(t, o)
	lines, plain := filepath.Join(o.Store(), "a.jsonl"), filepath.Join(o.Store(), "results", "b.txt")
	appendTo(t, lines, toJSON(jsonObject{
		"text": key, "pin": 31415926, "coloured": "\x1b[1m3141\x1b[m5926", "nested": `{"a":"line \"one\"\n<line two>"}`,
	})+"\n")
	appendTo(t, plain, "before "+key+" after")
	check(t, c.Close(secret.NewSet(key, "31415926")))

	for _, path := range []string{lines, plain} {
		data, err := os.ReadFile(path)
		check(t, err)
		if s := string(data); strings.Contains(s, "line") || strings.Contains(s, "5926") ||
			json.Valid(data) != (path == lines) || !strings.Contains(s, "[masked]") {
			t.Errorf("it holds %s", data)
		}
	}
}

func TestLinksAndPipesInAStoreAreNeitherReadNorKept(t *testing.T) {
	const content = `{"type":"assistant","message":{"id":"31415926","usage":{"input_tokens":100}}}` + "\n"
	o := testOptions(t, task.Claude, true)
	c := begin(t, o)
	decoy := filepath.Join(t.TempDir(), testID+".jsonl")
	appendTo(t, decoy, content)
	appendTo(t, filepath.Join(o.Store(), "a", "note"), "")
	check(t, os.Symlink(decoy, filepath.Join(o.Store(), "a", testID+".jsonl")))
	check(t, os.Symlink(filepath.Dir(decoy), filepath.Join(o.Store(), "b")))
	appendTo(t, filepath.Join(o.Store(), "c", "note"), "")
	for _, name := range []string{"c/" + testID + ".jsonl", "c/" + testID, "d"} {
		check(t, syscall.Mkfifo(filepath.Join(o.Store(), name), 0o600))
	}
	if usage := c.End(Report{Conversation: testID}); *usage.InputTokens != 0 {
		t.Errorf("the usage is %s", toJSON(usage))
	}
	check(t, c.Close(secret.NewSet("31415926")))
	left, _ := filepath.Glob(o.Store() + "/*/*")
	if data, _ := os.ReadFile(decoy); string(data) != content || len(left) != 2 {
		t.Errorf("the decoy holds %s, and the store %v", data, left)
	}
}

func TestAConversationThatIsTooLargeToMaskIsRemoved(t *testing.T) {
	o := testOptions(t, task.Claude, true)
	c := begin(t, o)
	huge := filepath.Join(o.Store(), "huge")
	appendTo(t, huge, "")
	check(t, os.Truncate(huge, maxStoreSize+1))
	err := c.Close(secret.NewSet("31415926"))
	if _, statErr := os.Stat(huge); err == nil || statErr == nil {
		t.Errorf("closing it gives %v, and the file %v", err, statErr)
	}
}

func TestSettingsAreNotWrittenThroughALinkThatTheAgentLeft(t *testing.T) {
	o := testOptions(t, task.Gemini, true)
	decoys := t.TempDir()
	check(t, os.Symlink(decoys, filepath.Join(o.Folder, ".gemini")))
	check(t, os.Symlink(decoys+"/policy", filepath.Join(o.Folder, "policy.toml")))
	check(t, Prepare(o).WriteFiles())
	if written, _ := os.ReadDir(decoys); len(written) > 0 {
		t.Errorf("it wrote %v", written)
	}
}

func TestTheLowerOfTwoCostLimitsIsPassedToClaudeCode(t *testing.T) {
	for args, want := range map[string]string{
		"--max-budget-usd 9": "--max-budget-usd 2",
		"--max-budget-usd 1": "--max-budget-usd 1",
		"--max-budget-usd=1": "--max-budget-usd=1",
		"--max-turns 1":      "--max-budget-usd 2",
	} {
		o := testOptions(t, task.Claude, true)
		o.Args, o.Allowance = strings.Fields(args), 2*task.Dollar
		if command := strings.Join(Prepare(o).Command, " "); !strings.HasSuffix(command, want) {
			t.Errorf("with %s, the command is %s", args, command)
		}
	}
}

func TestAProfilesArgumentsDoNotGetInTheWayOfCodexsOwn(t *testing.T) {
	for args, want := range map[string]string{
		"--image a.png": "--image a.png --json --cd /shop",
		"--cd web":      "--cd web --json",
		"-Cweb":         "-Cweb --json",
		"--ephemeral":   "--model m --json --cd /shop",
	} {
		o := testOptions(t, task.Codex, true)
		o.Args, o.Model, o.Workspace, o.ToResume, o.Allowance = strings.Fields(args), "m", "/shop", testID, task.Dollar
		if command := strings.Join(Prepare(o).Command, " "); !strings.HasSuffix(command, want+" resume "+testID+" -") {
			t.Errorf("with %s, the command is %s", args, command)
		}
	}
}
