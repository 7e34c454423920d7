package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"andon/internal/task"
	"andon/internal/wire"
)

// toolbox is an MCP client of `andon mcp`, in the place of a card's worker.
type toolbox struct {
	*mcp.ClientSession
	t *testing.T
}

// lends is the script of a worker that hands its environment to the test, and ends once ~/ID.over exists.
const lends = `echo "ANDON_URL=$ANDON_URL ANDON_RUN_TOKEN=$ANDON_RUN_TOKEN ANDON_BIN=$ANDON_BIN" > ~/$ANDON_TASK
	while [ ! -e ~/$ANDON_TASK.over ]; do sleep 0.05; done`

func (s *server) toolsOf(t *testing.T, id string) toolbox {
	t.Helper()
	cmd := s.command("mcp")
	cmd.Env = append(strings.Fields(s.line(id)), "HOME="+s.dir)
	session := must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil))(t)
	t.Cleanup(func() { session.Close() })
	return toolbox{session, t}
}

func (b toolbox) try(verb string, arguments any) (words string, refused bool) {
	result, err := b.CallTool(b.t.Context(), &mcp.CallToolParams{Name: "kanban_" + verb, Arguments: arguments})
	if err != nil {
		return err.Error(), true
	}
	for _, part := range result.Content {
		words += part.(*mcp.TextContent).Text
	}
	return words, result.IsError
}

func (b toolbox) call(verb string, arguments any) string {
	b.t.Helper()
	words, refused := b.try(verb, arguments)
	if refused {
		b.t.Fatalf("%s is refused: %s", verb, words)
	}
	return words
}

func (b toolbox) refused(verb string, arguments any, parts ...string) {
	b.t.Helper()
	words, refused := b.try(verb, arguments)
	if !refused {
		b.t.Fatalf("%s takes %v: %s", verb, arguments, words)
	}
	wantIn(b.t, words, parts...)
}

func (b toolbox) create(arguments object) string {
	b.t.Helper()
	var made wire.Task
	check(b.t, json.Unmarshal([]byte(b.call("create", arguments)), &made))
	return string(made.ID)
}

func TestEveryToolWorksOverMCP(t *testing.T) {
	s := serve(t, quick)
	id, blocked, reviewed := s.card("agent", lends), s.card("agent", lends), s.card("agent", lends)
	tools := s.toolsOf(t, id)
	names := wire.List(must(tools.ListTools(t.Context(), nil))(t).Tools, func(tool *mcp.Tool) string { return strings.TrimPrefix(tool.Name, "kanban_") })
	if slices.Sort(names); strings.Join(names, " ") != "block comment complete create emit heartbeat request_review show" {
		t.Errorf("the tools are %v", names)
	}

	tools.call("heartbeat", object{"note": "half way"})
	tools.call("comment", object{"body": "a dead end"})
	wantIn(t, tools.call("show", nil), id, "a dead end", "worker_context")
	tools.call("emit", object{"stream": "reports", "kind": "report/ready", "payload": object{"rows": 12}})
	wantIn(t, s.andon("events", "--stream", "reports", "--json"), "report/ready", "12", id)

	tools.refused("complete", nil, "summary")
	tools.refused("complete", object{"summary": "ok", "metadata": "words"}, "metadata")
	tools.refused("complete", object{"summary": "ok", "verdict": "ok"}, "verdict")
	tools.refused("block", object{"reason": "why", "kind": "tired"}, "needs_input")
	tools.refused("emit", object{"stream": "board", "kind": "completed"}, "board")
	tools.refused("emit", object{"stream": "reports", "kind": "big", "payload": object{"x": strings.Repeat("x", 256<<10)}}, "256 KiB")
	for range 2 {
		wantIn(t, tools.call("complete", object{"summary": "ok"}), "end your turn")
	}
	tools.refused("block", object{"reason": "on second thoughts"}, "already")
	s.toolsOf(t, blocked).call("block", object{"reason": "Which one?", "kind": "needs_input"})
	s.toolsOf(t, reviewed).call("request_review", object{"summary": "Have a look"})

	for _, card := range []string{id, blocked, reviewed} {
		s.touch(card + ".over")
	}
	wantIn(t, toJSON(s.settled(id, task.Done, task.Completed).Events), "half way")
	wantIn(t, *s.settled(blocked, task.Blocked, task.RunBlocked).Task.BlockReason, "Which one?")
	wantIn(t, *s.settled(reviewed, task.Review, task.ReviewRequested).LatestSummary, "Have a look")
	tools.refused("comment", object{"body": "late"}, "run is over")
}

func TestAToolCallWaitsForARestartingServer(t *testing.T) {
	s := serve(t, quick)
	id := s.card("agent", lends)
	tools := s.toolsOf(t, id)
	s.kill()
	answer := make(chan string)
	go func() {
		words, _ := tools.try("complete", object{"summary": "waited"})
		answer <- words
	}()
	wantIn(t, tools.call("heartbeat", nil), "The server is away") // it gives up, while the other call goes on
	s.start()
	wantIn(t, <-answer, "verdict is recorded")
	s.touch(id + ".over")
	s.settled(id, task.Done, task.Completed)
}

func TestAWorkerMakesCardsOnlyWithinItsBounds(t *testing.T) {
	s := serve(t, quick+`
  planner: {command: [sh, "{body_file}"], can_assign: [shell]}
  loner: {command: [sh, "{body_file}"], can_assign: []}
`)
	id, loner := s.card("planner", lends), s.card("loner", lends)
	stranger := s.card("shell", "true", "--triage", "--idempotency-key", "first")
	s.toolsOf(t, loner).refused("create", object{"title": "More"}, "may make no cards")
	tools := s.toolsOf(t, id)
	tools.refused("create", object{"title": "More", "assignee": "agent"}, "may not assign", "use shell")
	tools.refused("create", object{"title": "More", "assignee": "shell", "parents": []string{stranger}}, "cannot be a parent")

	draft := object{"title": "First", "assignee": "shell", "parents": []string{id}, "idempotency_key": "first"}
	first := tools.create(draft)
	if again := tools.create(draft); first == stranger || again != first {
		t.Errorf("one key gives %s and %s, and a person's card has it as %s", first, again, stranger)
	}
	for n := 2; n <= 50; n++ {
		tools.create(object{"title": fmt.Sprint("Card ", n), "assignee": "shell", "parents": []string{first}})
	}
	tools.refused("create", object{"title": "One more", "assignee": "shell"}, "50 cards")
	if children := s.show(first).Children; len(children) != 49 {
		t.Errorf("it has %d children", len(children))
	}
}

func TestCardsThatMakeCardsEndAfterFiveGenerations(t *testing.T) {
	s := serve(t, quick)
	s.put("beget", `andon worker create --title Again --body "sh ~/beget" --parent $ANDON_TASK 2> ~/error || mv ~/error ~/refusal`)
	s.card("shell", "sh ~/beget")
	wantIn(t, s.line("refusal"), "5 generations")
	if cards := andonJSON[[]wire.Task](s, "list"); len(cards) != 6 {
		t.Errorf("there are %d cards", len(cards))
	}
}
