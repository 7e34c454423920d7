package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// mcpClient calls the tools of `andon mcp` as a card's worker would.
type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

// shareEnvScript is the script of a worker that hands its environment to the test, and ends once ~/ID.over exists.
const shareEnvScript = `
	echo "ANDON_URL=$ANDON_URL ANDON_RUN_TOKEN=$ANDON_RUN_TOKEN ANDON_BIN=$ANDON_BIN" \
		"ANDON_STEP=$ANDON_STEP" > ~/$ANDON_TASK
	while [ ! -e ~/$ANDON_TASK.over ]; do sleep 0.05; done`

// connectMCP starts `andon mcp` with the environment of a card that runs [shareEnvScript], and connects to it.
func (s *server) connectMCP(t *testing.T, id string) mcpClient {
	t.Helper()
	cmd := s.command("mcp")
	cmd.Env = append(strings.Fields(s.waitForLine(id)), "HOME="+s.dir)
	sdkClient := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := must(sdkClient.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil))(t)
	t.Cleanup(func() { session.Close() })
	return mcpClient{session, t}
}

// names lists the tools that are offered, without their prefix.
func (c mcpClient) names() string {
	c.t.Helper()
	listed := must(c.ListTools(c.t.Context(), nil))(c.t)
	names := wire.ConvertAll(listed.Tools, func(tool *mcp.Tool) string {
		return strings.TrimPrefix(tool.Name, "kanban_")
	})
	slices.Sort(names)
	return strings.Join(names, " ")
}

// tryCall calls the tool kanban_VERB, and returns the text of its result or of its error.
func (c mcpClient) tryCall(verb string, arguments any) (words string, refused bool) {
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: "kanban_" + verb, Arguments: arguments})
	if err != nil {
		return err.Error(), true
	}
	for _, part := range result.Content {
		words += part.(*mcp.TextContent).Text
	}
	return words, result.IsError
}

// call calls a tool that must succeed.
func (c mcpClient) call(verb string, arguments any) string {
	c.t.Helper()
	words, refused := c.tryCall(verb, arguments)
	if refused {
		c.t.Fatalf("%s is refused: %s", verb, words)
	}
	return words
}

func (c mcpClient) wantRefused(verb string, arguments any, parts ...string) {
	c.t.Helper()
	words, refused := c.tryCall(verb, arguments)
	if !refused {
		c.t.Fatalf("%s takes %v: %s", verb, arguments, words)
	}
	wantContains(c.t, words, parts...)
}

func (c mcpClient) createCard(arguments object) string {
	c.t.Helper()
	var created wire.Task
	noError(c.t, json.Unmarshal([]byte(c.call("create", arguments)), &created))
	return string(created.ID)
}

func TestEveryToolWorksOverMCP(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", shareEnvScript)
	blocked := s.createCard("agent", shareEnvScript)
	reviewed := s.createCard("agent", shareEnvScript)
	planned := s.createCard("agent", shareEnvScript)
	tools := s.connectMCP(t, id)
	if names := tools.names(); names != "block comment complete create emit heartbeat plan request_review show" {
		t.Errorf("the tools are %v", names)
	}

	tools.call("heartbeat", object{"note": "half way"})
	tools.call("comment", object{"body": "a dead end"})
	wantContains(t, tools.call("show", nil), id, "a dead end", "## How to finish")
	tools.call("emit", object{"stream": "reports", "kind": "report/ready", "payload": object{"rows": 12}})
	wantContains(t, s.andon("events", "--stream", "reports", "--json"), "report/ready", "12", id)

	tools.wantRefused("complete", nil, "summary")
	tools.wantRefused("complete", object{"summary": "ok", "metadata": "words"}, "metadata")
	tools.wantRefused("complete", object{"summary": "ok", "verdict": "ok"}, "verdict")
	tools.wantRefused("block", object{"reason": "why", "kind": "tired"}, "needs_input")
	tools.wantRefused("emit", object{"stream": "board", "kind": "completed"}, "board")
	tooLarge := object{"x": strings.Repeat("x", 256<<10)}
	tools.wantRefused("emit", object{"stream": "reports", "kind": "big", "payload": tooLarge}, "256 KiB")
	for range 2 {
		wantContains(t, tools.call("complete", object{"summary": "ok"}), "end your turn")
	}
	tools.wantRefused("block", object{"reason": "on second thoughts"}, "already")
	s.connectMCP(t, blocked).call("block", object{"reason": "Which one?", "kind": "needs_input"})
	s.connectMCP(t, reviewed).call("request_review", object{"summary": "Have a look"})
	planner := s.connectMCP(t, planned)
	planner.wantRefused("plan", object{"summary": "One step", "steps": []object{{"name": "a", "after": []string{"b"}}}},
		"there is no such step")
	planner.call("plan", object{"summary": "One step", "steps": []object{{"name": "a", "body": shareEnvScript}}})

	for _, card := range []string{id, blocked, reviewed, planned} {
		s.touch(card + ".over")
	}
	step := string(s.waitForCard(planned, task.Todo, task.Planned).Steps[0].ID)
	wantNotContains(t, s.connectMCP(t, step).names(), "plan")
	s.touch(step + ".over")
	show := s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, toJSON(show.Events), "half way")
	show = s.waitForCard(blocked, task.Blocked, task.RunBlocked)
	wantContains(t, *show.Task.BlockReason, "Which one?")
	show = s.waitForCard(reviewed, task.Review, task.ReviewRequested)
	wantContains(t, *show.LatestSummary, "Have a look")
	tools.wantRefused("comment", object{"body": "late"}, "run is over")
}

// pageFooter matches the last line of a page of kanban_show, and captures the number of pages.
var pageFooter = regexp.MustCompile(`\n\[Page \d+ of (\d+)\. .*\]$`)

func TestTheLargestCardIsReadWholeInPagesOverMCP(t *testing.T) {
	s := startServer(t, fastConfig)
	summary := strings.Repeat("sum ", 15_000) + "end of the summary"
	parents := []string{s.createCard("shell", "true", "--triage"), s.createCard("shell", "true", "--triage")}
	for _, parent := range parents {
		s.andon("complete", parent, "--summary", parent+summary)
	}
	body := shareEnvScript + "\n# "
	body += strings.Repeat("é", (int(limit.Body)-len(body))/2)
	s.writeFile("body", body)
	id := andonJSON[wire.Task](s, "create", "Large", "--assignee", "agent", "--body-file", "body",
		"--parent", parents[0], "--parent", parents[1]).ID
	tools := s.connectMCP(t, string(id))
	texts := []string{body, parents[0] + summary, parents[1] + summary}
	for n := range 40 {
		comment := fmt.Sprintf("Note %d. %s", n, strings.Repeat("and so on\n", 600)+"The end.")
		tools.call("comment", object{"body": comment})
		texts = append(texts, comment)
	}

	var whole string
	for n, last := 1, 1; n <= last; n++ {
		page := tools.call("show", object{"page": n})
		footer := pageFooter.FindStringSubmatch(page)
		if footer == nil || len(page) > 25_000 {
			t.Fatalf("page %d has %d bytes, and the footer %q", n, len(page), footer)
		}
		last = must(strconv.Atoi(footer[1]))(t)
		whole += strings.TrimSuffix(page, footer[0])
		tools.call("comment", object{"body": "This comes between two pages."})
	}
	for _, text := range texts {
		if n := strings.Count(whole, text); n != 1 {
			t.Errorf("the text that starts %q is there %d times", text[:20], n)
		}
	}
	tools.wantRefused("show", object{"page": 1000}, "from 1 to")
	tools.wantRefused("show", object{"page": "two"}, "whole number")

	created := tools.call("create", object{"title": "Large too", "body": body, "parents": []task.ID{id}})
	completed := tools.call("complete", object{"summary": summary})
	if len(created) > 25_000 || len(completed) > 25_000 {
		t.Errorf("the replies to create and complete have %d and %d bytes", len(created), len(completed))
	}
}

func TestAToolCallWaitsForARestartingServer(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", shareEnvScript)
	tools := s.connectMCP(t, id)
	s.kill()
	answer := make(chan string)
	go func() {
		words, _ := tools.tryCall("complete", object{"summary": "waited"})
		answer <- words
	}()
	// A heartbeat gives up while the server is down, but the call above keeps waiting.
	wantContains(t, tools.call("heartbeat", nil), "The server is away")
	s.start()
	wantContains(t, <-answer, "verdict is recorded")
	s.touch(id + ".over")
	s.waitForCard(id, task.Done, task.Completed)
}

func TestAWorkerCreatesCardsOnlyWithinItsLimits(t *testing.T) {
	s := startServer(t, fastConfig+`
  planner: {command: [sh, "{body_file}"], can_assign: [shell]}
  loner: {command: [sh, "{body_file}"], can_assign: []}
`)
	id := s.createCard("planner", shareEnvScript)
	loner := s.createCard("loner", shareEnvScript)
	stranger := s.createCard("shell", "true", "--triage", "--idempotency-key", "first")
	s.connectMCP(t, loner).wantRefused("create", object{"title": "More"}, "may make no cards")
	tools := s.connectMCP(t, id)
	tools.wantRefused("create", object{"title": "More", "assignee": "agent"}, "may not assign", "use shell")
	tools.wantRefused("create", object{"title": "More", "assignee": "shell", "parents": []string{stranger}},
		"cannot be a parent")

	draft := object{"title": "First", "assignee": "shell", "parents": []string{id}, "idempotency_key": "first"}
	first := tools.createCard(draft)
	again := tools.createCard(draft)
	if first == stranger || again != first {
		t.Errorf("one key gives %s and %s, and a person's card has it as %s", first, again, stranger)
	}
	for n := 2; n <= 50; n++ {
		tools.createCard(object{"title": fmt.Sprint("Card ", n), "assignee": "shell", "parents": []string{first}})
	}
	tools.wantRefused("create", object{"title": "One more", "assignee": "shell"}, "50 cards")
	if children := s.showCard(first).Children; len(children) != 49 {
		t.Errorf("it has %d children", len(children))
	}
}

func TestCardsThatCreateCardsStopAfterFiveGenerations(t *testing.T) {
	s := startServer(t, fastConfig)
	s.writeFile("create-child", `andon worker create --title Again --body "sh ~/create-child" --parent $ANDON_TASK `+
		`2> ~/error || mv ~/error ~/refusal`)
	s.createCard("shell", "sh ~/create-child")
	wantContains(t, s.waitForLine("refusal"), "5 generations")
	if cards := andonJSON[[]wire.Task](s, "list"); len(cards) != 6 {
		t.Errorf("there are %d cards", len(cards))
	}
}
