package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
)

// startServerWithFakeClaude has a profile whose Claude Code is a script: that of the card, whose lines start with "$ ".
func startServerWithFakeClaude(t *testing.T, settings string) *server {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	s := newServer(t, dir, fastConfig+`  mimic: {agent: claude, env: {SHOP_KEY: 'sk-"quoted"-0123'}, `+settings+"}")
	t.Cleanup(s.cleanUp)
	s.writeFile("bin/claude", "#!/bin/sh\nsed -n 's/^\\$ //p' | sh -e\n")
	noError(t, os.Chmod(s.path("bin/claude"), 0o700))
	s.env = []string{"HOME=" + dir, "PATH=" + s.path("bin") + ":" + os.Getenv("PATH")}
	return s.start()
}

func TestAnAgentsLogSurvivesHugeAndBrokenLinesAndHoldsNoSecret(t *testing.T) {
	s := startServerWithFakeClaude(t, "")
	said := func(words string) string {
		return toJSON(object{"type": "assistant", "message": object{"content": []object{{"type": "text", "text": words}}}}) + "\n"
	}
	call := toJSON(object{"type": "assistant", "message": object{"content": []object{
		{"type": "tool_use", "name": "Bash", "input": object{"command": strings.Repeat("x", 290) + `sk-"quoted"-0123`}}, // the log cuts it there
	}}})
	s.writeFile("output", said(strings.Repeat("y", 5<<20))+"{broken\n"+call+"\n"+said(`I use sk-"quoted"-0123`)+`{"type":"result","total_cost_usd":0.5}`)
	id := s.createCard("mimic", "$ cat ~/output", "--max-retries", "1")

	show, log := s.waitForCard(id, task.Blocked, task.ProtocolViolation), s.andon("log", id)
	wantContains(t, log, "yyy\",\"type\":\"text\"}]},\"type\":\"assistant\"}\n{broken\n→ Bash xxx", "\nI use [masked]\n", "cost $0.50]")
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
	ids := s.start().createCards(3, "mimic", `$ andon worker complete --summary ok; echo '{"type":"result","total_cost_usd":0.6}'`)

	held := s.waitForProfile("mimic", task.Held)
	if until := time.Unix(int64(*held.Until), 0).In(zone); until.Format(time.TimeOnly) != "00:00:00" || *held.CostTodayUSD != 1.2 {
		t.Errorf("it is held until %v: %s", until, toJSON(held))
	}
	wantContains(t, s.waitForCard(ids[2], task.Ready).Task.Waiting.Detail, "budget")
	s.openBrowser(t).open("/profiles").waitForText("main", "$1.20", "$1.00", "budget")

	// A resume buys one more run.
	s.andon("profiles", "resume", "mimic")
	s.waitForCard(ids[2], task.Done, task.Completed)
	wantContains(t, *s.waitForProfile("mimic", task.Held).Error, "$1.80 of $1.00")
}
