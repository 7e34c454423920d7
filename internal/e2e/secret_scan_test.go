package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

// plantedSecrets has a secret for each route by which one can reach the data folder.
type plantedSecrets map[string]string

// plant returns the secret of a route. It is one word in lower case, so the search index keeps it as it is.
func (p plantedSecrets) plant(route string) string {
	p[route] = fmt.Sprintf("k%.14x", sha256.Sum256([]byte(route)))
	return p[route]
}

// foundIn reads every byte of every file under a path, and returns "ROUTE in FILE" for each secret that it finds.
func (p plantedSecrets) foundIn(t testing.TB, root string) []string {
	t.Helper()
	var found []string
	noError(t, walkLive(root, func(path string, entry fs.DirEntry) error {
		content := []byte(entry.Name())
		if entry.Type().IsRegular() {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			content = append(content, data...)
		}
		for route, secret := range p {
			// The search index stores a word without the start that it shares with the one before.
			if bytes.Contains(content, []byte(secret[6:])) {
				found = append(found, route+" in "+path)
			}
		}
		return nil
	}))
	slices.Sort(found)
	return found
}

// wantStored checks that the scan finds each secret, so that it proves something when it later finds none.
func (p plantedSecrets) wantStored(s *server) {
	s.t.Helper()
	found := p.foundIn(s.t, string(s.home))
	for route := range p {
		if !slices.ContainsFunc(found, func(line string) bool { return strings.HasPrefix(line, route+" in ") }) {
			s.t.Errorf("the secret in %s was never stored", route)
		}
	}
}

// wantGone scans the data folder of a running server, and a new backup.
func (p plantedSecrets) wantGone(s *server) {
	s.t.Helper()
	backup := filepath.Join(s.t.TempDir(), "new.db")
	s.andon("backup", backup)
	if found := append(p.foundIn(s.t, string(s.home)), p.foundIn(s.t, backup)...); len(found) > 0 {
		s.t.Errorf("these secrets remain:\n%s", strings.Join(found, "\n"))
	}
}

// newEchoingReceiver answers each call with a status, and with the end of the call's body and its headers.
func newEchoingReceiver(t *testing.T, status int) string {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A body that is cut short is echoed as it is.
		_, payload, _ := strings.Cut(string(body), `"payload"`)
		w.WriteHeader(status)
		fmt.Fprint(w, payload, r.URL, r.Header)
	}))
	t.Cleanup(receiver.Close)
	return receiver.URL
}

// startWithoutBackups starts a server that cannot write automatic backups, which rightly keep what is removed later.
func startWithoutBackups(t *testing.T, configuration string) *server {
	t.Parallel()
	s := newServer(t, t.TempDir(), configuration)
	t.Cleanup(s.cleanUp)
	noError(t, os.WriteFile(s.home.Backups(), nil, 0o600))
	s.start()
	return s
}

func TestNoSecretOfASubscriptionOrATokenOutlivesIt(t *testing.T) {
	s := startWithoutBackups(t, fastConfig)
	receiver := newEchoingReceiver(t, http.StatusUnprocessableEntity)
	replaced, removed := plantedSecrets{}, plantedSecrets{}
	// The long header takes pages of its own, which each update of the row gives up.
	padding := strings.Repeat("x", 6000)
	created := andonJSON[wire.Subscription](s, "subscription", "add", "chat", "--streams", "orders",
		"--url", receiver+"/"+replaced.plant("the first URL"),
		"--ready-url", receiver+"/"+replaced.plant("the first ready_url"),
		"--headers", "X-Key: "+replaced.plant("the first header"), "--headers", "X-Long: "+padding,
		"--max-attempts", "2", "--backoff-base-ms", "1")
	removed["the first signing secret"] = created.Secret
	for n := range 12 {
		s.andon("subscription", "add", fmt.Sprint("other", n), "--streams", "quiet", "--url", receiver)
	}
	s.andon("emit", "orders", "paid")
	eventually(t, "chat halts", func() bool {
		return andonJSON[wire.Subscription](s, "subscription", "show", "chat").HaltReason != nil
	})
	s.andon("subscription", "pause", "chat")
	replaced.wantStored(s)

	s.andon("subscription", "edit", "chat", "--url", receiver+"/"+removed.plant("the second URL"),
		"--ready-url", receiver, "--headers", "X-Key: "+removed.plant("the second header"))
	replaced.wantGone(s)

	rotated := andonJSON[wire.Subscription](s, "subscription", "rotate-secret", "chat")
	removed["the second signing secret"] = rotated.Secret
	removed.wantStored(s)
	removed["a token"] = andonJSON[wire.Token](s, "token", "create", "ci", "--role", "operator").Token
	s.andon("token", "revoke", "ci")
	s.andon("subscription", "rm", "chat")
	removed.wantGone(s)
	if others := andonJSON[[]wire.Subscription](s, "subscription", "list"); len(others) != 12 {
		t.Errorf("%d other subscriptions are left", len(others))
	}
}

func TestNoSecretInACardOutlivesItsRemoval(t *testing.T) {
	secrets, masked := plantedSecrets{}, plantedSecrets{}
	s := startWithoutBackups(t, fastConfig+fmt.Sprintf(
		"  keyed: {command: [sh, -e, '{body_file}'], env: {API_TOKEN: %s}}\n", masked.plant("the environment")))
	s.andon("subscription", "add", "echoes", "--streams", "board,system,jobs", "--url", newEchoingReceiver(t, 200))
	s.andon("subscription", "add", "refuses", "--streams", "board", "--kinds", "commented",
		"--url", newEchoingReceiver(t, 422), "--on-failing-event", "skip", "--backoff-base-ms", "1")
	s.andon("watchdog", "add", "jobs", "--stream", "jobs", "--after", "started", "--expect", "ended",
		"--key", "job", "--within", "0.001")
	s.createCards(30, "nobody", strings.Repeat("A neighbour. ", 20))

	// The first attempt halts the profile, the second asks a question, and the third completes the card.
	script := strings.NewReplacer(
		"BODY", secrets.plant("the body"), "OUTPUT", secrets.plant("the output"), "ERROR", secrets.plant("an error"),
		"NOTE", secrets.plant("a heartbeat"), "QUESTION", secrets.plant("a question"),
		"SUMMARY", secrets.plant("the summary"), "METADATA", secrets.plant("the metadata"),
		"ARTIFACT", secrets.plant("an artifact"), "EVENT", secrets.plant("an event"),
		"REMARK", secrets.plant("a worker's comment"),
	).Replace(`# BODY
		echo OUTPUT "$API_TOKEN"
		[ -e failed ] || { touch failed; echo "error: ERROR"; exit 78; }
		andon worker heartbeat --note NOTE
		[ -e asked ] || { touch asked; andon worker block --kind needs_input --reason QUESTION; exit; }
		andon worker comment --body REMARK
		andon worker emit --stream jobs --kind started --payload '{"job": "EVENT"}'
		echo ARTIFACT > out.txt
		andon worker complete --summary SUMMARY --metadata '{"key": "METADATA"}' --artifact out.txt`)
	id := s.createUnassigned(secrets.plant("the first title"), "--assignee", "keyed", "--body", script,
		"--idempotency-key", secrets.plant("the idempotency key"), "--tenant", secrets.plant("the tenant"))
	child := s.createCard("shell", "true", "--parent", id)
	s.waitForProfile("keyed", task.Halted)
	s.andon("edit", id, "--title", secrets.plant("the second title"))
	s.writeFile(secrets.plant("a file's name"), strings.Repeat(secrets.plant("an attachment"), 30_000))
	s.andon("attach", id, secrets["a file's name"])
	s.andon("profiles", "resume", "keyed")
	s.waitForCard(id, task.Blocked, task.Unauthorized, task.RunBlocked)
	s.andon("edit", id, "--title", secrets.plant("the third title"))
	s.andon("unblock", id, "--reason", secrets.plant("an answer"))
	s.waitForCard(child, task.Done, task.Completed)
	eventually(t, "the watchdog expires", func() bool {
		return strings.Contains(s.andon("attention"), "watchdog jobs")
	})
	s.andon("archive", id)
	eventually(t, "both comments are dead letters", func() bool {
		return andonJSON[wire.Subscription](s, "subscription", "show", "refuses").DeadLetters == 2
	})
	s.waitForDeliveries()
	secrets.wantStored(s)
	events := len(andonJSON[[]wire.Event](s, "events", "--after", "0"))

	wantContains(t, s.andon("rm", id), "Removed "+id, "A worker of "+child+" could read it")
	s.waitForDeliveries()
	secrets.wantGone(s)
	// Only config.yaml has ever had the value of the variable.
	if found := masked.foundIn(t, string(s.home)); len(found) != 1 || !strings.HasSuffix(found[0], "config.yaml") {
		t.Errorf("the scan found %q", found)
	}

	// The removal has deleted no event. It has added its own, the child's lost link and the watchdog's all-clear.
	if got := len(andonJSON[[]wire.Event](s, "events", "--after", "0")); got != events+3 {
		t.Errorf("%d events have become %d", events, got)
	}
	wantContains(t, s.andon("subscription", "dead-letters", "refuses", "--json"), `"removed": true`)
	wantContains(t, s.andon("events", "--stream", "board", "--kinds", "removed"), id)
	s.wantRefused("has been removed", "show", id)
	for _, page := range []string{"/", "/attention", "/events", "/runs", "/profiles", "/tasks/" + child} {
		s.getPage(page)
	}
}

func TestNoNoticeOfAStuckRunOutlivesItsCard(t *testing.T) {
	s := startWithoutBackups(t, fastConfig)
	secrets := plantedSecrets{}
	script := retitled(t, "setsid --fork")
	id := s.createUnassigned(secrets.plant("the title"), "--assignee", "shell", "--body", script)
	s.killKeeperOfRetitled()
	eventually(t, "a notice quotes the title", func() bool {
		return strings.Contains(s.andon("events", "--stream", "system"), secrets["the title"]+"” is stuck")
	})
	s.andon("archive", id)
	s.waitForCard(id, task.Archived, task.Reclaimed)
	s.andon("rm", id)
	secrets.wantGone(s)
}

func TestNoSecretInACommentOrAnAttachmentOutlivesItsRemoval(t *testing.T) {
	s := startWithoutBackups(t, fastConfig)
	secrets := plantedSecrets{}
	id := s.createUnassigned("Keeps its other parts", "--body", "true")
	s.andon("comment", id, "An innocent comment")
	s.andon("comment", id, secrets.plant("a comment"))
	s.andon("block", id, secrets["a comment"])
	s.writeFile(secrets.plant("a file's name"), secrets.plant("an attachment"))
	file := andonJSON[wire.Attachment](s, "attach", id, secrets["a file's name"])
	s.andon("assign", id, "shell")
	s.andon("unblock", id)
	child := s.createCard("shell", "touch ~/started; "+shellWaitFor("go"), "--parent", id)
	eventually(t, "the child runs", func() bool { return fileExists(s.path("started")) })
	secrets.wantStored(s)

	comment := fmt.Sprint(andonJSON[[]wire.Comment](s, "comments", id)[1].ID)
	s.wantRefused("has no comment", "rm-comment", child, comment)
	s.wantRefused("number >= 1", "rm-comment", id, "0")
	wantContains(t, s.andon("rm-comment", id, comment), "Removed comment "+comment)
	wantContains(t, s.andon("rm-attachment", id, fmt.Sprint(file.ID)), "its worker is still running")

	// The context that the running worker needed is cleared by a later server.
	s.touch("go")
	s.waitForCard(child, task.Done, task.Completed)
	s.kill()
	s.start()
	eventually(t, "the context is cleared", func() bool {
		return strings.Contains(s.andon("context", child, "--run", "1"), "was cleared")
	})
	secrets.wantGone(s)

	// A repeat must not hit the comment that comes next.
	s.andon("comment", id, "A later comment")
	s.andon("rm-comment", id, comment)
	wantContains(t, s.andon("show", id), "An innocent comment", "A later comment", "removed comment "+comment)
}

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
