package keeper

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"andon/internal/rundir"
	"andon/internal/secret"
	"andon/internal/task"
)

const conversationID = "0de51a7f-c302-4c9a-86cb-6e15dd453b52"

// fakeClaude stands in for Claude Code. It records each start, and then runs the script turn1, turn2 or turn3.
// Each reply has 100 tokens of input, and `result N` gives a running total of N replies at a dollar each.
const fakeClaude = `#!/bin/sh
exec 9> alive
id=` + conversationID + `
stored=$HOME/.claude/projects/shop/$id.jsonl
begin() { echo '{"type":"system","subtype":"init","session_id":"'$id'"}'; mkdir -p "${stored%/*}"; }
say() {
	echo '{"type":"assistant","message":{"id":"'"$1"'","usage":{"input_tokens":100},` +
	`"content":[{"type":"text","text":"'"$1"'"}]}}' | tee -a "$stored"
}
result() {
	usage='"modelUsage":{"m":{"inputTokens":'$1'00}}'
	echo '{"type":"cost-state","totalCostUSD":'$1,$usage} >> "$stored"
	echo '{"type":"result","total_cost_usd":'$1,$usage$2}
}
echo "$(cat) $*" >> starts
. ./turn$(grep -c '' starts)
`

// newClaudeRun prepares a run of a fake Claude Code, with a script for each time that it is started.
func newClaudeRun(t *testing.T, turns ...string) *run {
	t.Helper()
	r := newRun(t, "")
	home := t.TempDir()
	check(t, os.WriteFile(filepath.Join(home, "claude"), []byte(fakeClaude), 0o700))
	for i, script := range turns {
		check(t, os.WriteFile(r.path(fmt.Sprint("turn", i+1)), []byte(script), 0o600))
	}
	r.spec.Env = []string{"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"), r.markerPair()}
	r.spec.Agent = task.Claude
	r.spec.Completion = task.CompleteByTools
	r.spec.StopCommand = []string{"sh", "-c", "echo stop >> stops"}
	r.spec.AgentLaunch = &rundir.AgentLaunch{
		AgentSettings: task.AgentSettings{Agent: task.Claude},
		Conversations: t.TempDir(),
		Reminder:      "the reminder",
	}
	return r
}

// storedFile is where the fake agent's conversation is between runs.
func (r *run) storedFile() string {
	return filepath.Join(r.spec.AgentLaunch.Conversations, "store", "shop", conversationID+".jsonl")
}

// resuming makes the run continue a conversation that has had five replies.
func (r *run) resuming() *run {
	r.t.Helper()
	check(r.t, os.MkdirAll(filepath.Dir(r.storedFile()), 0o700))
	check(r.t, os.WriteFile(r.storedFile(), []byte(
		`{"type":"assistant","message":{"id":"old","usage":{"input_tokens":500}}}`+"\n"+
			`{"type":"cost-state","totalCostUSD":5,"modelUsage":{"m":{"inputTokens":500}}}`+"\n"), 0o600))
	check(r.t, r.dir.WriteBriefing(task.Told{}, "the news"))
	r.spec.AgentLaunch.ToResume = conversationID
	return r
}

func (r *run) read(path string) string {
	data, _ := os.ReadFile(path) // A file that is missing reads as empty.
	return string(data)
}

// wantPrompts compares what each start of the agent was told, and whether it was to resume.
func (r *run) wantPrompts(want string) {
	r.t.Helper()
	var prompts []string
	for line := range strings.Lines(r.read(r.path("starts"))) {
		prompt, _, _ := strings.Cut(line, " --")
		if strings.Contains(line, "--resume "+conversationID) {
			prompt += " resumed"
		}
		prompts = append(prompts, prompt)
	}
	wantEqual(r.t, "the prompts", strings.Join(prompts, ", "), want)
}

// wantUsage compares a run's input tokens and cost, such as "200 for 2".
func wantUsage(t *testing.T, usage task.Usage, want string) {
	t.Helper()
	input, _ := json.Marshal(usage.InputTokens)
	cost, _ := json.Marshal(usage.CostUSD)
	wantEqual(t, "the usage", fmt.Sprintf("%s for %s", input, cost), want)
}

const rateLimited = `begin; echo '{"type":"assistant","error":"rate_limit"}'
	echo '{"type":"result","is_error":true,"result":"Slow down"}'; exit 1`

func TestAnAgentIsRemindedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		reminder, ending, errorLine, usage string
		outcome                            task.Outcome
	}{
		"in vain":      {"begin; say Still; result 2", "exited, code 0", "Still", "200 for 2", ""},
		"rate limited": {rateLimited, "exited, code 1", "Slow down", "100 for 1", task.RateLimited},
		"and crashes": {
			"echo 'error: no memory' >&2; exit 3", "exited, code 0",
			"Done (the reminder failed: error: no memory)", "100 for 1", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newClaudeRun(t, "begin; say Done; result 1", c.reminder)
			exit := r.runToEnd()
			r.wantPrompts("the context, the reminder resumed")
			wantEnding(t, exit, c.ending)
			wantEqual(t, "the error", exit.ErrorLine, c.errorLine)
			wantEqual(t, "the outcome", exit.AgentOutcome, c.outcome)
			wantEqual(t, "resumed", exit.Usage.Resumed, false)
			wantUsage(t, exit.Usage, c.usage)
			wantEqual(t, "the stop_command's runs", r.read(r.path("stops")), "stop\n")
		})
	}
}

func TestAVerdictAfterTheReminderIsChecked(t *testing.T) {
	r := newClaudeRun(t, "begin; say Done; result 1", "begin; "+pause+"; say Complete; result 2")
	r.spec.Check = shell("true")
	r.spec.AgentLaunch.Allowance = 3 * task.Dollar
	r.startUntilReady()
	r.giveVerdict(task.ReviewRequested)
	r.release()
	exit := r.awaitExit()
	wantEqual(t, "the check passed", exit.Check != nil && exit.Check.Passed, true)
	wantEqual(t, "the stop_command ran", r.hasFile("stops"), false)
	wantContains(t, "the reminder's arguments", r.read(r.path("starts")), "--max-budget-usd 2\n")
}

func TestAJobThatTheFirstTurnLeftIsStoppedAndReported(t *testing.T) {
	r := newClaudeRun(t, "begin; sleep 600 > /dev/null & say Done; result 1", "begin; say Still; result 2")
	wantContains(t, "the warning", r.runToEnd().Warning, "still running in the background")
	r.wantPrompts("the context, the reminder resumed")
}

func TestAnAgentThatHasSpentItsAllowanceIsNotReminded(t *testing.T) {
	r := newClaudeRun(t, "begin; say Done; result 7").resuming()
	r.spec.AgentLaunch.Allowance = 2 * task.Dollar
	exit := r.runToEnd()
	wantEnding(t, exit, "out_of_budget, code 0")
	wantUsage(t, exit.Usage, "200 for 2")
	r.wantPrompts("the news resumed")
}

func TestAVerdictStandsWhenTheAllowanceStopsTheAgent(t *testing.T) {
	r := newClaudeRun(t)
	const script = `#!/bin/sh
		[ "$1" = exec ] || exit
		echo '{"type":"thread.started","thread_id":"` + conversationID + `"}'; ` + pause + `
		mkdir -p ~/.codex/sessions/1/2/3
		echo '{"type":"token_usage_record","payload":{"usage":{"input_tokens":1000000}}}' \
			> ~/.codex/sessions/1/2/3/rollout-0-` + conversationID + `.jsonl
		exec sleep 600`
	check(t, os.WriteFile(filepath.Join(strings.TrimPrefix(r.spec.Env[0], "HOME="), "codex"), []byte(script), 0o700))
	r.spec.Agent = task.Codex
	r.spec.AgentLaunch.AgentSettings = task.AgentSettings{Agent: task.Codex, Prices: &task.Prices{Input: task.Dollar}}
	r.spec.AgentLaunch.Allowance = task.Dollar
	r.spec.Check = shell("true")
	r.startUntilReady()
	r.giveVerdict(task.Completed)
	r.release()
	exit := r.awaitExit()
	wantEnding(t, exit, "stopped, SIGTERM")
	wantEqual(t, "the check passed", exit.Check != nil && exit.Check.Passed, true)
	wantUsage(t, exit.Usage, "1000000 for 1")
}

func TestAConversationThatCannotBeContinuedIsStartedAfresh(t *testing.T) {
	const fresh = "begin; say Hello; result 1; exit 1"
	for why, spoil := range map[string]func(*run){
		"it is no longer stored":     func(r *run) { check(t, os.Remove(r.storedFile())) },
		"its stored copy is damaged": func(r *run) { check(t, os.Truncate(r.storedFile(), 9)) },
		"as the earlier one cannot":  func(r *run) { r.spec.AgentLaunch.ToResume = "*" },
	} {
		r := newClaudeRun(t, fresh).resuming()
		spoil(r)
		wantUsage(t, r.runToEnd().Usage, "100 for 1")
		r.wantPrompts("the context")
		wantContains(t, "the log", r.log(), why)
	}

	r := newClaudeRun(t, "echo 'error: another account' >&2; exit 1", fresh).resuming()
	exit := r.runToEnd()
	r.wantPrompts("the news resumed, the context")
	wantUsage(t, exit.Usage, "100 for 1")
	wantEqual(t, "resumed", exit.Usage.Resumed, false)
	wantContains(t, "the log", r.log(), "claude refused it: error: another account")
}

func TestAFailureToStartAtAllKeepsTheConversation(t *testing.T) {
	const fail = "echo 'error: unknown option' >&2; exit 1"
	r := newClaudeRun(t, fail, fail).resuming()
	wantEqual(t, "answered", r.runToEnd().Usage.Answered, false)
	r.wantPrompts("the news resumed, the context")
	wantContains(t, "the conversation", r.read(r.storedFile()), "old")
}

func TestANewConversationReplacesTheOld(t *testing.T) {
	r := newClaudeRun(t, "begin; exit 1").resuming()
	r.spec.AgentLaunch.ToResume = ""
	r.runToEnd()
	wantEqual(t, "the old conversation", r.read(r.storedFile()), "")
}

func TestAProvidersFailureKeepsTheConversationAndCostsNothing(t *testing.T) {
	r := newClaudeRun(t, rateLimited).resuming()
	exit := r.runToEnd()
	r.wantPrompts("the news resumed")
	wantUsage(t, exit.Usage, "0 for 0")
	wantEqual(t, "answered", exit.Usage.Answered, false)
	wantContains(t, "the conversation", r.read(r.storedFile()), "old")
}

func TestAStoppedAgentSaysWhatItHasCost(t *testing.T) {
	const onInterrupt = `trap 'result 6 ,\"is_error\":true,\"terminal_reason\":\"aborted_tools\"; exit' INT; `
	r := newClaudeRun(t, onInterrupt+"begin; say Working; "+pause).resuming()
	r.startUntilReady()
	check(t, r.dir.SendOrder(rundir.OrderStop))
	exit := r.awaitExit()
	wantEnding(t, exit, "stopped, code 0")
	wantUsage(t, exit.Usage, "100 for 1")
	wantEqual(t, "the error", exit.ErrorLine, "Working")
	r.wantPrompts("the news resumed")
}

func TestTheTokensOfAKilledAgentCountAndAreGivenAPrice(t *testing.T) {
	for want, prices := range map[string]*task.Prices{"200 for null": nil, "200 for 0.0002": {Input: task.Dollar}} {
		r := newClaudeRun(t, "begin; say One; say One; say Two; kill -9 $$").resuming()
		r.spec.AgentLaunch.Prices = prices
		wantUsage(t, r.runToEnd().Usage, want)
	}
}

func TestTheServerRecoversWhatAKilledKeeperHadNotReported(t *testing.T) {
	r := newClaudeRun(t, "echo $PPID > keeper.pid; begin; say One; "+pause+
		`; say hunter2hunter2 > /dev/null; result 7 > /dev/null`).resuming()
	r.spec.Secrets = secret.NewSet("hunter2hunter2")
	r.startUntilReady()
	eventually(t, "the progress", func() bool {
		progress, _ := r.dir.Progress()
		return progress.Usage.Answered
	})
	r.signalKeeper(syscall.SIGKILL)
	r.awaitKeeper()
	r.release()
	eventually(t, "the agent to end", func() bool { return !r.hasProcesses() })

	for range 2 {
		usage, err := RecoverUsage(r.dir)
		check(t, err)
		wantUsage(t, usage, "200 for 2")
		wantEqual(t, "resumed", usage.Resumed, true)
		wantContains(t, "the conversation", r.read(r.storedFile()), `"text":"[masked]"`)
	}
}
