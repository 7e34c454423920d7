package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

// startServerWithFakeClaude starts a server whose profile "mimic" runs a shell script in place of Claude Code. The
// script executes the lines of its prompt that start with "$ ", so a card's body decides what the agent prints.
func startServerWithFakeClaude(t *testing.T, settings string) *server {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	s := newServer(t, dir, fastConfig+`  mimic: {agent: claude, env: {SHOP_KEY: 'sk-"quoted"-0123'}, `+settings+"}")
	t.Cleanup(s.cleanUp)
	s.writeFile("bin/claude", "#!/bin/sh\nsed -n 's/^\\$ //p' | sh -e\n")
	noError(t, os.Chmod(s.path("bin/claude"), 0o700))
	s.env = []string{"HOME=" + dir, "PATH=" + s.path("bin") + ":" + os.Getenv("PATH")}
	s.start()
	return s
}

func TestAnAgentsLogSurvivesHugeAndBrokenLinesAndHoldsNoSecret(t *testing.T) {
	s := startServerWithFakeClaude(t, "")
	textLine := func(text string) string {
		content := []object{{"type": "text", "text": text}}
		return toJSON(object{"type": "assistant", "message": object{"content": content}}) + "\n"
	}
	// The log truncates this command in the middle of the secret.
	command := strings.Repeat("x", 290) + `sk-"quoted"-0123`
	call := toJSON(object{"type": "assistant", "message": object{"content": []object{
		{"type": "tool_use", "name": "Bash", "input": object{"command": command}},
	}}})
	s.writeFile("output", textLine(strings.Repeat("y", 5<<20))+
		"{broken\n"+
		call+"\n"+
		textLine(`I use sk-"quoted"-0123`)+
		`{"type":"result","total_cost_usd":0.5}`)
	id := s.createCard("mimic", "$ cat ~/output", "--max-retries", "1")

	show := s.waitForCard(id, task.Blocked, task.ProtocolViolation)
	log := s.andon("log", id)
	wantContains(t, log,
		"yyy\",\"type\":\"text\"}]},\"type\":\"assistant\"}\n{broken\n→ Bash xxx",
		"\n│ I use [masked]\n", "cost $0.50]")
	wantNotContains(t, log, "sk-")
	wantContains(t, *show.Task.BlockReason, "I use [masked]")
}

func TestAProfileIsHeldUntilMidnightOnceItsBudgetIsSpent(t *testing.T) {
	s := startServerWithFakeClaude(t, "daily_budget_usd: 1, max_in_progress: 1, shared_breaker: false")
	// In this zone it is about noon, so that no day ends during the test.
	hoursWest := time.Now().UTC().Hour() - 12
	zone := time.FixedZone("", -hoursWest*3600)
	s.kill()
	s.env = append(s.env, fmt.Sprintf("TZ=Etc/GMT%+d", hoursWest))
	s.start()
	ids := s.createCards(3, "mimic",
		`$ andon worker complete --summary ok; echo '{"type":"result","total_cost_usd":0.6}'`)

	held := s.waitForProfile("mimic", task.Held)
	until := time.Unix(int64(*held.Until), 0).In(zone)
	if until.Format(time.TimeOnly) != "00:00:00" || *held.CostTodayUSD != 1.2 {
		t.Errorf("it is held until %v: %s", until, toJSON(held))
	}
	show := s.waitForCard(ids[2], task.Ready)
	wantContains(t, show.Task.Waiting.Detail, "budget")
	b := s.openBrowser(t)
	b.open("/profiles")
	b.waitForText("main", "$1.20", "$1.00", "budget")

	// A resume allows one more run.
	s.andon("profiles", "resume", "mimic")
	s.waitForCard(ids[2], task.Done, task.Completed)
	wantContains(t, *s.waitForProfile("mimic", task.Held).Error, "$1.80 of $1.00")
}
