package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"andon/internal/stream"
	"andon/internal/task"
	"andon/internal/wire"
)

const hookSecret = "made-up-hook-secret"

// forgeHook is the part of a configuration that has the hook "forge". It ends where triggers can be appended.
const forgeHook = `
hooks:
  forge: {verify: github, secret_env: FORGE_SECRET}
triggers:
`

// startHookServer is like [startServer], for a configuration that has [forgeHook].
func startHookServer(t *testing.T, configuration string) *server {
	t.Helper()
	t.Parallel()
	s := newServer(t, t.TempDir(), configuration)
	t.Cleanup(s.cleanUp)
	s.env = append(s.env, "FORGE_SECRET="+hookSecret, "FORGE_NAME=tea")
	s.start()
	return s
}

// sendIssue tells the hook "forge" of a new issue, as GitHub would. It returns the status, or 0 if there is no answer.
func (s *server) sendIssue(secret, title string) int {
	body := toJSON(object{"action": "opened", "issue": object{"title": title}})
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	address, _ := s.home.ServerURL() // A server that is starting has none, and gives no answer.
	request, err := http.NewRequest(http.MethodPost, address+"/hooks/forge", strings.NewReader(body))
	if err != nil {
		return 0
	}
	request.Header.Set("X-GitHub-Event", "issues")
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// waitForTriggered waits until a trigger has no event left, and returns its cards, of which there must be n.
func (s *server) waitForTriggered(trigger string, n int) []wire.Task {
	s.t.Helper()
	var cards []wire.Task
	eventually(s.t, fmt.Sprintf("%s has %d cards", trigger, n), func() bool {
		lag := andonJSON[wire.Subscription](s, "sub", "show", trigger).Lag
		cards = andonJSON[[]wire.Task](s, "list", "--trigger", trigger, "--archived")
		return lag == 0 && len(cards) >= n
	})
	if len(cards) != n {
		s.t.Fatalf("%s has %d cards, want %d", trigger, len(cards), n)
	}
	return cards
}

func (s *server) showHook() wire.Hook {
	s.t.Helper()
	return andonJSON[[]wire.Hook](s, "hooks")[0]
}

func TestAnEventsTextNeverRunsAndItsHooksSecretReachesNoWorker(t *testing.T) {
	const profile = `  script: {command: ["{body_file}"], completion: exit, shared_breaker: false, pass_env: [FORGE_*]}`
	s := startHookServer(t, fastConfig+profile+forgeHook+`
  reader:
    streams: [forge]
    card: {title: "{event.issue.title}", assignee: script, body: 'env; cat "$ANDON_EVENT_FILE"'}
  no-body:
    streams: [forge]
    card: {title: "{event.issue.title}", assignee: script, max_retries: 1}
`)
	const title = "touch ~/ran; $(touch ~/ran)"
	s.sendIssue(hookSecret, title)
	reader := string(s.waitForTriggered("reader", 1)[0].ID)
	s.waitForCard(reader, task.Done, task.Completed)
	wantContains(t, s.andon("log", reader), "FORGE_NAME=tea", "ANDON_EVENT_KIND=issues/opened", title)
	wantNotContains(t, s.andon("log", reader), "FORGE_SECRET")

	empty := string(s.waitForTriggered("no-body", 1)[0].ID)
	s.waitForCard(empty, task.Blocked, task.SpawnFailed)
	wantContains(t, s.andon("show", empty), "body")
	wantNotContains(t, s.runShell("ls -a ~"), "ran\n")
	if files := filesWith(t, s.dir, hookSecret); len(files) > 0 {
		t.Errorf("the secret is in %s", files)
	}
}

func TestTriggersFollowReloadsAndRefusalsSurviveARestart(t *testing.T) {
	const trigger = `  issues: {streams: [forge], card: {title: "{event.issue.title}", assignee: coder, triage: true}}`
	s := startHookServer(t, fastConfig+forgeHook+trigger)
	wantContains(t, s.andon("attention"), "The trigger issues is halted", "there is no profile coder")
	s.sendIssue(hookSecret, "Sent during the halt")
	for _, args := range [][]string{{"rm"}, {"test"}, {"edit", "--kinds", "push"}} {
		s.wantRefused("it is in config.yaml", append([]string{"sub", args[0], "issues"}, args[1:]...)...)
	}

	withCoder := fastConfig + "  coder: {command: [cat]}" + forgeHook
	s.writeConfig(withCoder + trigger)
	s.andon("reload")
	wantNotContains(t, s.andon("attention"), "halted")
	s.waitForTriggered("issues", 1)
	wantContains(t, s.andon("sub", "list"), "new cards", "created a card")

	s.writeConfig(strings.Replace(withCoder, "FORGE_SECRET", "UNSET_SECRET", 1) + trigger)
	s.wantRefused("line 11: hooks.forge.secret_env: UNSET_SECRET is unset or empty", "reload")
	s.andon("sub", "add", "billing", "--streams", "orders", "--url", s.url())
	s.writeConfig(withCoder + strings.Replace(trigger, "issues", "billing", 1))
	s.wantRefused("triggers.billing has the name of a subscription", "reload")
	s.writeConfig(withCoder + trigger)

	for refused := 3; refused <= 6; refused += 3 {
		for range 3 {
			s.sendIssue("another secret", "Forged")
		}
		s.stopWith(syscall.SIGTERM)
		s.start()
		if hook := s.showHook(); hook.Received != 1 || hook.Refused != refused {
			t.Errorf("after %d refusals, the hook is %s", refused, toJSON(hook))
		}
	}
	wantContains(t, s.andon("hooks"), s.url()+"/hooks/forge", "the signature is wrong")
	s.waitForTriggered("issues", 1)
}

func TestATriggerWhoseWorkerEmitsItsOwnEventHalts(t *testing.T) {
	s := startServer(t, fastConfig+`
triggers:
  echo:
    streams: [rounds]
    card: {title: Another round, assignee: shell, body: andon worker emit --stream rounds --kind again}
`)
	s.andon("emit", "rounds", "again")
	eventually(t, "the trigger halts", func() bool {
		return strings.Contains(s.andon("attention"), "triggers are creating cards for each other's cards")
	})
	if cards := andonJSON[[]wire.Task](s, "list", "--trigger", "echo"); len(cards) != stream.MaxTriggerDepth {
		t.Errorf("it has created %d cards", len(cards))
	}
}

func TestAFullTriggerGoesOnWhenACardIsFinished(t *testing.T) {
	s := startHookServer(t, fastConfig+forgeHook+`  issues: {streams: [forge], card: {title: Look, triage: true}}`)
	for n := range stream.MaxUnfinishedCards + 1 {
		s.sendIssue(hookSecret, fmt.Sprint(n))
	}
	eventually(t, "the trigger is full", func() bool {
		return strings.Contains(s.andon("sub", "list"), stream.FullNote)
	})
	s.andon("archive", string(andonJSON[[]wire.Task](s, "list")[0].ID))
	s.waitForTriggered("issues", stream.MaxUnfinishedCards+1)
}

// addWebhook has Gitea send the repository's issues to the hook "forge".
func (b giteaBoard) addWebhook(secret string) {
	b.gitea.call(b.t, http.MethodPost, b.repository+"/hooks", object{
		"type": "gitea", "active": true, "events": []string{"issues"},
		"config": object{"url": b.showHook().URL, "content_type": "json", "secret": secret},
	})
}

func (b giteaBoard) openIssue(title, body string) {
	b.gitea.call(b.t, http.MethodPost, b.repository+"/issues", object{"title": title, "body": body})
}

func TestAnIssueOnGiteaGetsOneCard(t *testing.T) {
	s := startHookServer(t, fastConfig+forgeHook+`
  new-issues:
    streams: [forge]
    kinds: [issues/opened]
    where: {repository.name: shop, issue.pull_request: null}
    card: {title: "Fix #{event.issue.number}: {event.issue.title}", assignee: shell, body: 'cat "$ANDON_EVENT_FILE"'}
`)
	g := startGitea(t)
	s.createRepository("shop")
	b := g.host(t, s, "shop")
	// Each webhook sends the same body under an id of its own, and the last has the wrong secret.
	for _, secret := range []string{hookSecret, hookSecret, "another secret"} {
		b.addWebhook(secret)
	}
	b.openIssue("Scones are <b>free</b>", "They cost nothing at the till.")
	card := s.waitForTriggered("new-issues", 1)[0]
	s.waitForCard(string(card.ID), task.Done, task.Completed)
	wantContains(t, card.Title, "Fix #1: Scones are <b>free</b>")
	wantContains(t, s.andon("log", string(card.ID)), "They cost nothing at the till.")

	g.call(t, http.MethodPatch, b.repository+"/issues/1", object{"state": "closed"})
	eventually(t, "Gitea has sent both events", func() bool { return s.showHook().Refused == 2 })
	wantContains(t, s.andon("events", "--stream", "forge"), "issues/opened", "issues/closed")
	if hook := s.showHook(); hook.Received != 2 {
		t.Errorf("the hook is %s", toJSON(hook))
	}
	s.waitForTriggered("new-issues", 1)
}

func TestAPausedTriggerThatLeftConfigSaysSoAndIsRemovedFromItsPage(t *testing.T) {
	s := startHookServer(t, fastConfig+forgeHook+`  issues: {streams: [forge], card: {title: An issue, triage: true}}`)
	s.andon("sub", "pause", "issues")
	s.sendIssue(hookSecret, "Left waiting")
	s.writeConfig(fastConfig)
	s.andon("reload")

	b := s.openBrowser(t)
	b.open("/subscriptions/issues")
	b.waitForText("main", "Paused by", "no longer has this trigger")
	b.answerConfirms(true)
	b.allowConsoleErrors("404") // A removed subscription's page may be updated once more before it is left.
	b.click("#remove-issues button")
	b.waitForPage("/subscriptions")
	wantNotContains(t, s.andon("sub", "list"), "issues")
}
