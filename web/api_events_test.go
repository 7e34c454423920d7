package web

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAnAppendIsAllOrNothing(t *testing.T) {
	f := newFixture(t)
	const good = `{"kind": "paid", "idempotency_key": "k"}`
	for _, c := range []struct {
		stream, secondEvent string
		status              int
		detail              string
	}{
		{"orders", `{"kind": "not paid"}`, 422, "event 2: kind"},
		{"orders", `{}`, 422, "kind"},
		{"orders", `{"kind": "x", "payload": "` + strings.Repeat("x", 256<<10) + `"}`, 413, "256 KiB"},
		{"orders", `{"kind": "other", "idempotency_key": "k"}`, 409, "another kind or payload"},
		{"orders", strings.Repeat(good+",", 999) + good, 422, "limit is 1000"},
		{"Board", good, 422, "only Andon writes"},
		{"system", good, 422, "only Andon writes"},
		{"a%20b", good, 422, "not a name"},
	} {
		f.api("POST /streams/"+c.stream+"/events", `{"events": [`+good+`, `+c.secondEvent+`]}`).
			want(c.status, c.detail)
	}
	f.api("POST /streams/orders/events", `{"events": []}`).want(422, "at least one")
	if head := f.lastEventID(); head != 0 {
		t.Errorf("%d events were appended", head)
	}
}

func TestAnIdempotencyKeyGivesTheFirstIDOnItsOwnStream(t *testing.T) {
	f := newFixture(t)
	const paid = `{"kind": "paid", "payload": {"n": 1}, "idempotency_key": "k"}`
	for _, c := range []struct {
		stream, events string
		want           []int64
	}{
		{"orders", paid + `,` + paid, []int64{1, 1}},
		{"orders", `{"kind": "paid"}, ` + strings.ReplaceAll(paid, " ", ""), []int64{2, 1}},
		{"refunds", paid, []int64{3}},
	} {
		appended := f.api("POST /streams/"+c.stream+"/events", `{"events": [`+c.events+`]}`).want(200)
		if got := decode[wire.Appended](appended).IDs; !slices.Equal(got, c.want) {
			t.Errorf("%s on %s gives %v, want %v", c.events, c.stream, got, c.want)
		}
	}
	otherPayload := strings.Replace(paid, "1", "2", 1)
	f.api("POST /streams/orders/events", `{"events": [`+otherPayload+`]}`).want(409, "belongs to event 1")
}

func TestAPayloadKeepsItsDigitsAndTheOrderOfItsKeys(t *testing.T) {
	f := newFixture(t)
	for _, payload := range []string{
		`{"z":9223372036854775807,"a":1.10,"m":[1e999,-0,"<é&>"]}`, `1e999`, `null`, `"text"`, `[]`,
	} {
		f.api("POST /streams/orders/events", `{"events": [{"payload": `+payload+`, "kind": "paid"}]}`).want(200)
		f.api(fmt.Sprint("GET /events?stream=orders&after=", f.lastEventID()-1), "").want(200, `"payload":`+payload+`,`)
	}
	f.api("POST /streams/empty/events", `{"events": [{"kind": "paid"}]}`).want(200)
	f.api("GET /events?stream=empty", "").want(200, `"payload":{},`)
}

func TestTheLiveStreamResumesFromTheLastEventID(t *testing.T) {
	f := newFixture(t)
	f.createCard(task.Draft{})
	missed := f.createCard(task.Draft{})
	headers := append(bearer(adminToken), "Last-Event-ID", "1")
	lines := bufio.NewScanner(f.open("GET /api/v1/events/live?kind=created", "", headers...).Body)
	wantEventOf := func(card string) {
		t.Helper()
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), "data: ") {
				break
			}
		}
		if !strings.Contains(lines.Text(), card) {
			t.Fatalf("got %q, want an event of %s", lines.Text(), card)
		}
	}
	wantEventOf(missed)
	f.api("POST /tasks/"+missed+"/archive", "").want(200)
	wantEventOf(f.createCard(task.Draft{}))
}
