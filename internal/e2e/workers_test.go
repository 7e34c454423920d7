package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"andon/internal/task"
)

func TestAWorkerGetsItsArgumentsEnvironmentAndContext(t *testing.T) {
	s := startServer(t, fastConfig+`
  probe:
    command: [sh, "{body_file}", "{task_id}", "{workspace}", "{context_file}", "{run_marker}", "{other}"]
    env: {GREETING: hello}
`)
	id := s.createCard("probe", `
		[ "$1 $2 $3 $4 $5" = "$ANDON_TASK $ANDON_WORKSPACE $ANDON_CONTEXT_FILE $ANDON_RUN_MARKER {other}" ] || exit 11
		[ "$(cat)" = "$(cat "$ANDON_CONTEXT_FILE")" ] || exit 12
		[ "$(command -v andon)" = "$ANDON_BIN" ] && [ . -ef "$ANDON_WORKSPACE" ] || exit 13
		[ -e kept ] || { touch kept; exit 1; }
		andon unblock "$ANDON_TASK" 2>&1 | grep -q "run token" || exit 14
		andon worker comment --body "half way"
		andon worker complete --summary "$GREETING $ANDON_RUN $ANDON_ATTEMPT" --metadata '{"rows": 12}'`)
	child := s.createCard("shell", `[ -z "$(cat)" ]; andon worker show | grep Metadata`, "--parent", id)

	show := s.waitForCard(id, task.Done, task.Crashed, task.Completed)
	if *show.Runs[0].ExitCode != 1 || *show.LatestSummary != "hello 2 2" || show.Comments[0].Author != "probe" ||
		show.Runs[1].WorkerPID == nil {
		t.Errorf("got:\n%s", s.andon("show", id))
	}
	show = s.waitForCard(child, task.Done, task.Completed)
	wantContains(t, *show.LatestSummary, `{"rows":12}`)
}

func TestSecretsAreMaskedEverywhereAndOtherVariablesNeverArrive(t *testing.T) {
	t.Parallel()
	const key = "sk-0123456789abcdef"
	const other = "only-the-server-has-this"
	const profile = `  keyed: {command: [sh, -e, "{body_file}"], completion: exit, pass_env: [SHOP_*]}`
	s := newServer(t, t.TempDir(), fastConfig+profile)
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "SHOP_KEY="+key, "OTHER="+other)
	s.start()
	id := s.createCard("keyed", `echo "$ANDON_RUN_TOKEN" > ~/token; env
		andon worker comment --body "I use $SHOP_KEY"
		printf 'error: bad key %.7s' "$SHOP_KEY"; sleep 0.2; echo "${SHOP_KEY#???????}"; exit 1`, "--max-retries", "1")

	show := s.waitForCard(id, task.Blocked, task.Crashed)
	wantContains(t, *show.Task.BlockReason, "bad key [masked]")
	wantContains(t, s.andon("log", id), "SHOP_KEY=[masked]", "ANDON_RUN_TOKEN=[masked]")
	for _, secret := range []string{key, other, s.waitForLine("token")} {
		if files := filesWith(t, string(s.home), secret); len(files) > 0 {
			t.Errorf("%q hold %s", files, secret)
		}
	}
}

func TestAFloodOfOutputKeepsItsHeadAndItsTail(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", `printf first; head -c 200000000 /dev/zero | tr '\0' x; printf last`)
	s.waitForCard(id, task.Done, task.Completed)
	mark := fmt.Sprintf("\n[andon: %d bytes of output were dropped here]\n", 200_000_009-8<<20)
	want := "first" + strings.Repeat("x", 1<<20-5) + mark + strings.Repeat("x", 7<<20-4) + "last"
	if log := s.andon("log", id); log != want {
		t.Errorf("the log has %d bytes: %.20q … %.20q", len(log), log, log[max(0, len(log)-20):])
	}
}

func TestLogFollowsARunToItsEnd(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("shell", "echo one; echo > ~/started; "+shellWaitFor("go")+"echo two")
	s.waitForLine("started")
	follow := s.command("log", id, "-f")
	out := bufio.NewReader(must(follow.StdoutPipe())(t))
	noError(t, follow.Start())
	first := must(out.ReadString('\n'))(t)
	s.touch("go")
	rest := must(io.ReadAll(out))(t)
	if got := first + string(rest); got != "one\ntwo\n" {
		t.Errorf("got %q", got)
	}
	noError(t, follow.Wait())
}

func TestOutputOfAStoppedBackgroundProcessIsLoggedButNotTheSummary(t *testing.T) {
	s := startServer(t, strings.Replace(fastConfig, "kill_grace_seconds: 0.2", "kill_grace_seconds: 50", 1))
	id := s.createCard("shell", `
		(trap "echo error: helper stopping; exit" TERM; touch up; while :; do sleep 0.05 || :; done) &
		until [ -e up ]; do sleep 0.02; done; printf "indexed the data"`)
	got := *s.waitForCard(id, task.Done, task.Completed).LatestSummary
	if got != "indexed the data" {
		t.Errorf("the summary is %q", got)
	}
	wantContains(t, s.andon("log", id), "helper stopping")
}

func TestTheServersOwnFaultIsNotChargedToACard(t *testing.T) {
	s := startServer(t, fastConfigWith("failure_limit: 1"))
	noError(t, os.Rename(s.home.Binary(), s.path("moved")))
	id := s.createCard("shell", "true")
	eventually(t, "the diagnostics say so", func() bool {
		return strings.Contains(s.andon("diagnostics"), "launching a worker")
	})
	noError(t, os.Rename(s.path("moved"), s.home.Binary()))
	s.waitForCard(id, task.Done, task.Completed)
	wantContains(t, s.andon("diagnostics"), "Healthy")
}

func TestAWorkerFindsAServerThatHasMoved(t *testing.T) {
	s := startServer(t, fastConfig)
	id := s.createCard("agent", "echo > ~/started; "+shellWaitFor("moved")+"andon worker complete --summary found")
	s.waitForLine("started")
	s.kill()
	s.args = []string{"--addr", "127.0.0.1:0"}
	noError(t, os.Remove(s.home.URLFile()))
	s.start()
	s.touch("moved")
	s.waitForCard(id, task.Done, task.Completed)
}
