package web

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"andon/internal/config"
	"andon/internal/limit"
	"andon/internal/stream"
	"andon/internal/wire"
	"andon/store"
)

const hookSecret = "made-up-hook-secret"

// newHookFixture has the hook "alerts", and the trigger "pages" for its events.
func newHookFixture(t *testing.T) *fixture {
	t.Setenv("ALERTS_SECRET", hookSecret)
	f := newFixture(t).signIn()
	f.store.SetPolicy(must(config.Parse([]byte(`
hooks: {alerts: {verify: token, secret_env: ALERTS_SECRET, stream: ops}}
triggers:
  pages: {streams: [ops], where: {level: high}, card: {title: "Look at {event.host}", assignee: shell, triage: true}}
`), f.home))(t).Policy)
	if err := f.store.Triggers.Load(t.Context()); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) alert(body string, headers ...string) response {
	f.t.Helper()
	return f.send("POST /hooks/alerts", body, append(bearer(hookSecret), headers...)...)
}

func TestAHookStoresADeliveryOnce(t *testing.T) {
	f := newHookFixture(t)
	fromElsewhere := []string{"Idempotency-Key", "1", "Origin", "https://forge.test", "Sec-Fetch-Site", "cross-site"}
	f.alert(`{"type": "disk", "n": 1.10}`, fromElsewhere...).want(200, `{"event_id":1,"existed":false}`)
	f.alert(`{"type": "disk", "n": 1.10}`, fromElsewhere...).want(200, `{"event_id":1,"existed":true}`)
	f.api("GET /events?stream=ops", "").want(200, `"kind":"disk"`, `{"type":"disk","n":1.10}`, `"hook:alerts"`)

	hook := decode[wire.Page[wire.Hook]](f.api("GET /hooks", "").want(200)).Items[0]
	if hook.Received != 1 || hook.Refused != 0 || hook.URL != f.server.URL+"/hooks/alerts" {
		t.Errorf("the hook is %+v", hook)
	}
}

func TestAHookCountsItsRefusalsWithoutAWrite(t *testing.T) {
	f := newHookFixture(t)
	commits := f.store.ListenFor(func(c *store.Commit) bool { return c.Topics != store.TopicUnsavedRefusals })
	defer commits.Close()

	f.send("POST /hooks/nothing", "{}").want(404, "no such hook")
	f.send("POST /hooks/alerts", "{}").want(401, "Authorization") // The browser is signed in, which must not count.
	f.send("POST /hooks/alerts", "{}", bearer(adminToken)...).want(401, "not the hook's secret")
	f.alert("a=b").want(422, "not JSON")
	f.alert("\"\xff\"").want(422, "not UTF-8")
	tooLarge := `"` + strings.Repeat("x", int(limit.Body)) + `"`
	undeclared := must(http.Post(f.server.URL+"/hooks/alerts", "", io.MultiReader(strings.NewReader(tooLarge))))(t)
	undeclared.Body.Close()
	if undeclared.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a large body of no declared length gives %d", undeclared.StatusCode)
	}
	if len(commits.C) > 0 {
		t.Error("a refusal has caused a commit")
	}
	f.api("GET /hooks", "").want(200, `"received":0`, `"refused":5`, "larger than the limit of 256 KiB")
	f.send("GET /subscriptions", "").want(200, "/hooks/alerts", "stream ops", "larger than the limit of 256 KiB")
}

func TestAHookAnswersBeforeAnOversizedBodyHasArrived(t *testing.T) {
	f := newHookFixture(t)
	neverSent, writer := io.Pipe()
	defer writer.Close()
	request := must(http.NewRequest(http.MethodPost, f.server.URL+"/hooks/alerts", neverSent))(t)
	request.ContentLength = int64(limit.Body) + 1
	reply := must(http.DefaultClient.Do(request))(t)
	defer reply.Body.Close()
	body := string(must(io.ReadAll(reply.Body))(t))
	if reply.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(body, "256 KiB") {
		t.Errorf("it gives %d: %s", reply.StatusCode, body)
	}
}

func TestATriggersPageSaysWhatItCreatesAndLinksToItsCards(t *testing.T) {
	f := newHookFixture(t)
	f.send("GET /subscriptions/pages", "").want(200, "Look at {event.host}", "in triage", "No cards yet")
	f.alert(`{"level": "high", "host": "<b>db</b>"}`).want(200)
	must(f.store.Triggers.Fire(t.Context()))(t)

	card := decode[wire.Page[wire.Task]](f.api("GET /tasks?trigger=pages", "").want(200)).Items[0]
	f.send("GET /subscriptions/pages", "").want(200, "/tasks/"+string(card.ID), "Look at &lt;b&gt;db", "1 of at most")
	f.api("GET /subscriptions/pages", "").want(200, `"where":{"level":["high"]}`, `"unfinished_cards":1`)

	const refusal = "it is in config.yaml"
	f.send("GET /subscriptions/pages/edit", "").want(409, refusal)
	f.api("PATCH /subscriptions/pages", `{"batch_size": 2}`).want(409, refusal)
	f.api("DELETE /subscriptions/pages", "").want(409, refusal)
	f.api("POST /subscriptions/pages/rotate-secret", "").want(409, "has no secret")
}

func TestAFullTriggerSaysSo(t *testing.T) {
	f := newHookFixture(t)
	for range stream.MaxUnfinishedCards + 1 {
		f.alert(`{"level": "high"}`).want(200)
	}
	must(f.store.Triggers.Fire(t.Context()))(t)
	const note = "until one of its 100 unfinished cards is done"
	f.send("GET /subscriptions", "").want(200, note)
	page := f.send("GET /subscriptions/pages", "").want(200, note, "1 event is waiting")
	f.send("GET "+page.linkURL("Older cards"), "").want(200, "Look at")
	f.api("GET /subscriptions/pages", "").want(200, `"full":true`)
}
