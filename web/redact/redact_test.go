package redact

import (
	"strings"
	"testing"
	"time"

	"andon/internal/access"
	"andon/internal/stream"
	"andon/store"
)

func TestAViewerGetsTheStatusOfAnErrorAndNoneOfTheReply(t *testing.T) {
	const (
		refused = "dial tcp 127.0.0.1:1: connect: connection refused"
		broken  = `net/http: HTTP/1.x transport connection broken: bad Content-Length "x"`
	)
	viewer := access.WithCaller(t.Context(), access.Caller{Role: access.Viewer})
	batch := stream.Batch{Events: []stream.Event{{ID: 1}}}
	for _, c := range []struct {
		reply stream.Reply
		want  string
	}{
		{stream.Reply{Code: 400, Body: []byte("malformed JSON")}, "HTTP 400"},
		{stream.Reply{Code: 500, NotReady: true, Body: []byte("a\nb")}, "HTTP 500, and ready_url says no"},
		{stream.Reply{IsCommand: true, Code: 3, Stderr: "no such table"}, "exit 3"},
		{stream.Reply{Failure: `malformed HTTP response "hello"`, MayQuoteReply: true}, "the reply was not HTTP"},
		{stream.Reply{Failure: broken, MayQuoteReply: true}, "the reply was not HTTP"},
		{stream.Reply{Failure: refused}, refused},
	} {
		call := stream.NewCall(batch, c.reply, nil, time.Now(), time.Now())
		call.Excerpt = "the reply"
		got := Calls(viewer, []store.NumberedCall{{Call: call}})[0]
		if got.Error != c.want || got.Excerpt != "" {
			t.Errorf("%q becomes %+v", call.Error, got)
		}
	}
}

func TestAnErrorWithNoSummaryIsHiddenFromAViewer(t *testing.T) {
	viewer := access.WithCaller(t.Context(), access.Caller{Role: access.Viewer})
	event := stream.SystemEvent{Subscription: "billing", Error: "HUSH", Evidence: "HUSH"}.Event("dispatcher")
	got := DeadLetters(viewer, []stream.DeadLetter{{Event: event, Error: "HUSH"}})[0]
	if got.Error != "" || strings.Contains(string(got.Event.Payload), "HUSH") {
		t.Errorf("a viewer sees %q and %s", got.Error, got.Event.Payload)
	}
}
