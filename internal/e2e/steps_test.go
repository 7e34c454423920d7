package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"andon/cli/client"
	"andon/internal/task"
	"andon/internal/wire"
)

// etlFile is a pipeline whose step prices fails until ~/fixed exists. Each step adds its name to ~/ran.
const etlFile = `title: Orders ETL
assignee: shell
steps:
  extract:
    body: echo $ANDON_STEP >> ~/ran; echo 3 > orders.csv
  customers:
    body: echo $ANDON_STEP >> ~/ran; cp orders.csv customers.csv
    after: [extract]
  prices:
    body: |
      echo $ANDON_STEP >> ~/ran
      test -e ~/fixed || { echo "KeyError: 'currency'" >&2; exit 1; }
      cp orders.csv prices.csv
    after: [customers]
    max_retries: 1
  load:
    body: echo $ANDON_STEP >> ~/ran; echo Loaded $(cat customers.csv prices.csv)
    after: [customers, prices]
`

func TestPipelineFromAFileResumesAtTheStepThatFailed(t *testing.T) {
	s := startServer(t, fastConfig)
	card := s.createFromFile(etlFile, "--priority", "4")
	s.wantRefused("in the step prices of "+card, "wait", card)
	steps := s.showCard(card).Steps
	prices := string(steps[2].ID)
	wantContains(t, s.andon("show", card), "2 of 4 steps done", "KeyError: 'currency'", "andon unblock "+prices)
	s.wantRefused("2 of 4 steps done", "complete", card)

	s.kill()
	s.start()
	s.touch("fixed")
	s.andon("unblock", prices)
	s.andon("wait", card)
	if ran := strings.Fields(s.readFile("ran")); strings.Join(ran, " ") != "extract customers prices prices load" {
		t.Errorf("the steps ran as %v", ran)
	}
	listed := andonJSON[[]wire.Task](s, "list", "--part-of", card)
	if show := s.showCard(card); *show.Task.Result != "Loaded 3 3" || len(show.Runs) != 0 ||
		len(listed) != 4 || listed[3].Priority != 4 || *listed[3].Step != "load" {
		t.Errorf("the card is %s, and lists %s", toJSON(show.Task), toJSON(listed))
	}
}

func TestScriptFansOutAtRunTime(t *testing.T) {
	s := startServer(t, fastConfig)
	card := s.createCard("shell", `for shop in north south; do
  echo "$shop: {body: 'echo $shop > $shop.txt'}"
done > steps.yaml
echo "sum: {body: 'echo \$(cat north.txt south.txt)', after: [north, south]}" >> steps.yaml
andon worker plan --file steps.yaml`)
	if show := s.waitForCard(card, task.Done, task.Planned); *show.Task.Result != "north south" {
		t.Errorf("the result is %q", *show.Task.Result)
	}

	refused := s.createCard("shell", `echo 'a: {after: [a]}' | andon worker plan --file -`, "--max-retries", "1")
	show := s.waitForCard(refused, task.Blocked, task.Crashed)
	wantContains(t, *show.Task.BlockReason, "stdin: line 1: the steps form a cycle")
}

func TestStepsInJSONAreCreatedWholeOrRefusedWithTheirCause(t *testing.T) {
	s := startServer(t, fastConfig)
	create := func(steps string) (wire.Task, error) {
		body := json.RawMessage(`{"title": "A", "priority": 3, "at_most_once": true, "steps": ` + steps + `}`)
		return client.Post[wire.Task](t.Context(), s.api, "/tasks", body)
	}
	for steps, want := range map[string]string{
		`{"a": {"after": ["b"]}, "b": {"after": ["a"]}}`: "cycle",
		`{"a": {}, "b": {"after": ["c"]}}`:               `comes after "c"`,
		`{"a": {}, "a": {}}`:                             "two steps are named a",
		`{"a": {"bdy": "x"}}`:                            `step "a": unknown key "bdy"`,
		`{"a": {"after": "b"}}`:                          "after must be a list",
		`{"a": {"steps": {"b": {}}}}`:                    "do not nest",
		`{"a": {"max_retries": 0}}`:                      "at least 1",
		`[{"body": "x"}]`:                                "needs a name",
		`{"a": "echo"}`:                                  "steps must be an object",
		`{}`:                                             "steps is empty",
	} {
		if _, err := create(steps); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %q", steps, err, want)
		}
	}
	if cards := andonJSON[[]wire.Task](s, "list"); len(cards) != 0 {
		t.Fatalf("the refusals have left %d cards", len(cards))
	}

	card := must(create(`{"z": {"priority": 0, "at_most_once": false}, "a": {"priority": null}}`))(t)
	var got []string
	for _, step := range s.showCard(string(card.ID)).Steps {
		got = append(got, fmt.Sprintf("%s %d %v", *step.Step, step.Priority, step.AtMostOnce))
	}
	if got := strings.Join(got, ", "); got != "z 0 false, a 3 true" || card.Waiting.Reason != task.WaitSteps {
		t.Errorf("the steps are %s, and their card waits for %+v", got, card.Waiting)
	}
}

func TestReopeningAStepDoesNotRepeatALaterOneThatRunsAtMostOnce(t *testing.T) {
	s := startServer(t, fastConfig)
	card := s.createFromFile(`{title: Pay, assignee: shell, steps: {
  total: {body: "true"}, pay: {body: echo paid >> ~/paid, after: total, at_most_once: true}}}`)
	s.andon("wait", card)
	steps := s.showCard(card).Steps

	s.andon("reopen", string(steps[0].ID))
	s.andon("wait", string(steps[0].ID))
	s.wantRefused("this step runs at most once, and has run", "wait", card)
	s.andon("complete", string(steps[1].ID))
	s.andon("wait", card)
	if n := strings.Count(s.readFile("paid"), "paid"); n != 1 {
		t.Fatalf("it has paid %d times", n)
	}

	// Whoever reopens the card asks for all of it again.
	s.andon("reopen", card)
	s.andon("wait", card)
	if n := strings.Count(s.readFile("paid"), "paid"); n != 2 {
		t.Errorf("it has paid %d times", n)
	}
}

func TestAScriptThatIgnoresTheRefusalOfItsPlanLeavesAWarning(t *testing.T) {
	s := startServer(t, fastConfig)
	plan := func(steps string) string { return "echo '" + steps + "' | andon worker plan --file - || true\n" }
	showOnceDone := func(script string) string {
		card := s.createCard("shell", script, "--max-runtime", "1h")
		s.andon("wait", card)
		return s.andon("show", card)
	}
	for script, want := range map[string]string{
		plan("a: {after: z}"):                             `stdin: line 1: step a comes after "z"`,
		plan("a: {max_runtime: 2h}"):                      "cannot raise max_runtime above 1 h",
		plan("a: {max_retries: 3}"):                       "cannot raise max_retries above 2",
		plan("a: {scheduled_at: 2099-01-01T00:00}"):       "has its card's workspace, tenant and scheduled_at",
		plan("a: {body: echo}") + plan("b: {body: echo}"): "has given another plan already",
	} {
		wantContains(t, showOnceDone(script), "plan was refused", want)
	}
	wantNotContains(t, showOnceDone(strings.Repeat(plan("a: {body: echo}"), 2)), "refused")
}

func TestWaitEndsWhenALaterStepMeetsAHaltedProfile(t *testing.T) {
	s := startServer(t, fastConfig)
	s.createCard("agent", "exit 78")
	s.waitForProfile("agent", task.Halted)
	card := s.createFromFile(`{title: Two, assignee: shell, steps: {
  a: {body: sleep 1}, b: {after: a, assignee: agent}}}`)
	s.wantRefused("in the step b of "+card, "wait", card, "--timeout", "5m")
}
