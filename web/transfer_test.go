package web

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"time"

	"andon/internal/task"
	"andon/templates"
)

func TestPagesScriptsAndJSONAreCompressed(t *testing.T) {
	f := newFixture(t).signIn()
	f.appendOrders(50)
	for _, path := range []string{"/events", "/static/live.js", "/static/andon.css", "/api/v1/events"} {
		plain := f.send("GET "+path, "", append(bearer(adminToken), "Accept-Encoding", "identity")...).want(200)
		packed := f.send("GET "+path, "", append(bearer(adminToken), "Accept-Encoding", "gzip")...).want(200)
		unpacked := must(io.ReadAll(must(gzip.NewReader(strings.NewReader(packed.body)))(t)))(t)
		if templates.Fingerprint(unpacked) != templates.Fingerprint([]byte(plain.body)) {
			t.Errorf("%s differs when it is compressed", path)
		}
		if len(packed.body) > len(plain.body)/2 {
			t.Errorf("%s has %d bytes, and %d when compressed", path, len(plain.body), len(packed.body))
		}
	}
	if encoding := f.open("GET /live", "", "Accept-Encoding", "gzip").Header.Get("Content-Encoding"); encoding != "" {
		t.Errorf("the event stream has the encoding %s", encoding)
	}
}

func TestARefreshOfAPageThatHasNotChangedGetsNoBody(t *testing.T) {
	f := newFixture(t).signIn()
	id := f.runCard(task.Settings{Title: "Export", Assignee: "shell", MaxRetries: 1}, 1, "connection refused")
	f.startRun(task.Settings{Title: "Import", Assignee: "shell"})
	f.api("POST /subscriptions", `{"name": "billing", "streams": ["board"], "url": "http://127.0.0.1:1/"}`).want(201)
	refresh := func(path, etag string) response {
		return f.send("GET "+path, "", "HX-Request", "true", "If-None-Match", etag)
	}
	etags := map[string]string{}
	for _, path := range []string{
		"/", "/attention", "/tasks/" + id, "/tasks/new", "/runs/1", "/runs/2", "/schedules", "/subscriptions",
		"/events", "/events/1", "/profiles",
	} {
		etags[path] = refresh(path, "").want(200).header.Get("ETag")
	}

	// The relative times on the pages are in whole seconds.
	time.Sleep(time.Second)
	for path, etag := range etags {
		if got := refresh(path, etag); got.status != 304 || got.body != "" {
			t.Errorf("%s gives %d with %d bytes", path, got.status, len(got.body))
		}
	}
	f.api("POST /tasks/"+id+"/comments", `{"body": "A remark"}`).want(200)
	refresh("/tasks/"+id, etags["/tasks/"+id]).want(200, "A remark")
	refresh("/schedules", etags["/schedules"]).want(304)
	// A person who opens the page has nothing to keep.
	f.send("GET /schedules", "", "If-None-Match", etags["/schedules"]).want(200)
}
