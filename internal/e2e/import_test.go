package e2e

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"

	"andon/internal/hermes/hermestest"
	"andon/internal/task"
	"andon/internal/wire"
)

func TestImportFromARunningHermesBoard(t *testing.T) {
	s := startServer(t, "")
	hermestest.Hold(t, s.path("kanban.db"), `PRAGMA journal_mode = WAL;`+hermestest.Schema+`
		INSERT INTO tasks (id, body, assignee, status)
			VALUES ('t_0000000a', 'echo wound', 'shell', 'running'), ('t_0000000b', '', 'smith', 'triage');
		INSERT INTO task_runs (task_id, profile, status) VALUES ('t_0000000a', 'shell', 'running');
		INSERT INTO task_events (task_id, run_id, kind, payload)
			VALUES ('t_0000000a', 1, 'heartbeat', '{"note": "half wound"}');
		INSERT INTO task_attachments (task_id, filename, stored_path) VALUES ('t_0000000a', 'key.txt', 'gone.txt')`)

	s.wantRefused("it is not an SQLite database", "import", "hermes", s.home.ConfigFile())
	s.wantRefused("it is an Andon database", "import", "hermes", ".andon/andon.db")
	s.wantRefused("only Andon writes", "emit", "imported", "created")

	output := must(s.command("import", "hermes", "kanban.db").CombinedOutput())(t)
	wantContains(t, string(output),
		"Imported 2 cards", "Attachments whose file is missing: 1", "gone.txt", "no profile for smith", "andon resume")
	wantContains(t, s.andon("show", "t_0000000a"), "paused", "interrupted", "heartbeat: half wound")

	s.andon("resume")
	s.waitForCard("t_0000000a", task.Done, task.Interrupted, task.Completed)
	again := andonJSON[wire.Imported](s, "import", "hermes", "kanban.db")
	if again.Tasks != 0 || again.AlreadyImported != 2 || again.Paused {
		t.Errorf("a second import reports %+v", again)
	}
}

func TestTheRetentionKeepsImportedEvents(t *testing.T) {
	s := startServer(t, fastConfig)
	hermestest.Hold(t, s.path("kanban.db"), hermestest.Schema+`
		INSERT INTO tasks (id, status, created_at, completed_at) VALUES ('t_0000000a', 'done', 1000, 2000);
		INSERT INTO task_events (task_id, kind, created_at) VALUES ('t_0000000a', 'ancient', 1500)`)
	s.andon("import", "hermes", "kanban.db")
	s.runShell("mkdir -p .andon/workspaces/t_0000000a; touch -t 200001010000 .andon/workspaces/t_0000000a")

	s.writeConfig(fastConfigWith("retention: 90d"))
	s.andon("reload")
	eventually(t, "the daily gc has begun", func() bool {
		_, err := os.Stat(s.home.Scratch("t_0000000a"))
		return err != nil
	})
	s.andon("gc", "--dry-run") // This waits for the daily one to end.
	wantContains(t, s.andon("events", "--stream", "imported"), "ancient")
	s.andon("gc")
	wantNotContains(t, s.andon("events", "--stream", "imported"), "ancient")
}

func TestTheKanbanPrefixBeforeAVerbIsIgnored(t *testing.T) {
	s := startServer(t, "")
	s.andon("create", "kanban", "--triage")
	run := func(args []string) (string, int) {
		out, err := s.command(args...).CombinedOutput()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			return string(out), exit.ExitCode()
		}
		noError(t, err)
		return string(out), 0
	}
	for _, c := range []struct {
		before, after []string
		code          int
	}{
		{nil, nil, 0},
		{nil, []string{"--help"}, 0},
		{nil, []string{"ls", "--search", "kanban", "--json"}, 0},
		{nil, []string{"--json", "--home", string(s.home), "list"}, 0},
		{[]string{"--home", string(s.home), "--json"}, []string{"list"}, 0},
		{nil, []string{"sub", "list", "--help"}, 0},
		{nil, []string{"show", "kanban"}, 1},
		{nil, []string{"show"}, 2},
		{nil, []string{"lsit"}, 2},
	} {
		args := slices.Concat(c.before, []string{"kanban"}, c.after)
		want, _ := run(slices.Concat(c.before, c.after))
		if got, code := run(args); got != want || code != c.code {
			t.Errorf("andon %q exits %d with %q; want %d with %q", args, code, got, c.code, want)
		}
	}
}
