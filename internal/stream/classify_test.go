package stream

import (
	"strings"
	"testing"
	"time"

	"andon/internal/secret"
)

const building = `{"name": "WorkerBuildInProgressError", "message": "try later"}`

func wantClass(t *testing.T, r Reply, want Class) {
	t.Helper()
	if got := Classify(r, DefaultSettings().UnavailableErrors); got != want {
		t.Errorf("code %d, failure %q and body %.100q is %s, want %s", r.Code, r.Failure, r.Body, got, want)
	}
}

func TestStatusesAndExitCodesHaveTheirClass(t *testing.T) {
	for class, codes := range map[Class][]int{
		ClassSuccess:      {200, 201, 202, 204, 299},
		ClassUnavailable:  {300, 301, 302, 304, 307, 308, 401, 403, 404, 405, 407, 408, 425, 429, 502, 503, 504},
		ClassGone:         {410},
		ClassFailingEvent: {400, 402, 409, 413, 415, 422, 500, 501, 599},
	} {
		for _, code := range codes {
			wantClass(t, Reply{Code: code}, class)
		}
	}
	for class, codes := range map[Class][]int{
		ClassSuccess:      {0},
		ClassUnavailable:  {75, 78, 126, 127},
		ClassFailingEvent: {1, 2, 74, 200, 255},
	} {
		for _, code := range codes {
			wantClass(t, Reply{IsCommand: true, Code: code}, class)
		}
	}
}

func TestAReceiverThatCouldNotHandleTheCallIsUnavailable(t *testing.T) {
	for _, r := range []Reply{
		{Failure: "connection refused"},
		timedOut,
		{Code: 500, Failure: "HTTP 500, and then the connection was closed early"},
		{IsCommand: true, Failure: "could not start"},
		{IsCommand: true, Failure: "killed by SIGKILL"},
		{IsCommand: true, Code: 1, Body: []byte(building)},
		{Code: 500, NotReady: true},
		{Code: 410, NotReady: true},
		{Code: 410, Body: []byte(building)},
	} {
		wantClass(t, r, ClassUnavailable)
	}
}

func TestASuccessIsASuccessWhateverItsBody(t *testing.T) {
	wantClass(t, Reply{Code: 200, Body: []byte(building)}, ClassSuccess)
	wantClass(t, Reply{Code: 200, Failure: "HTTP 200, and then the connection was closed early"}, ClassSuccess)
	wantClass(t, Reply{IsCommand: true, Body: []byte(building)}, ClassSuccess)
}

func TestAnErrorIsRecognizedByANameInItsChainOfCauses(t *testing.T) {
	wrap := func(depth int) string {
		return strings.Repeat(`{"name": "Error", "cause": `, depth) + building + strings.Repeat("}", depth)
	}
	for _, body := range []string{
		building, `{"name": "RepoNotSeededError"}`, `{"name": "WorkerBuildFailedError"}`,
		`{"error": ` + building + `}`, `{"error": ` + wrap(2) + `}`, wrap(1), wrap(500), "\uFEFF \n" + building,
		`{"cause": {"name": "Inner"}, "name": "RepoNotSeededError"}`,
		`{"stack": [{"a": [1e999]}, "}"], "code": null, "cause": ` + building + `}`,
		`{"cause": {"name": "RepoNotSeededError", "message": "cut o`,
	} {
		wantClass(t, Reply{Code: 500, Body: []byte(body)}, ClassUnavailable)
	}
	for _, body := range []string{
		``, `null`, `{`, `{"name"`, `{"name": 7}`, `{"name": "RepoNotSeededErr`, `{"cause": null}`,
		`WorkerBuildInProgressError`, `[` + building + `]`,
		`{"name": "Error", "message": "WorkerBuildInProgressError"}`,
		`{"error": "WorkerBuildInProgressError"}`,
		`{"cause": "WorkerBuildInProgressError"}`,
		`{"message": "{\"name\": \"WorkerBuildInProgressError\"}"}`,
		`{"name": "BadEvent", "payload": ` + building + `}`,
		`{"message": ` + building + `}`,
		`{"name": "NotWorkerBuildInProgressError"}`,
		strings.Repeat(`{"cause":`, MaxReplyBytes/9),
	} {
		wantClass(t, Reply{Code: 500, Body: []byte(body)}, ClassFailingEvent)
	}
	wantClass(t, Reply{IsCommand: true, Code: 1, Stderr: building}, ClassFailingEvent)
}

func TestASubscriptionsOwnErrorNamesReplaceTheDefaults(t *testing.T) {
	names := []string{"Migrating"}
	if Classify(Reply{Code: 500, Body: []byte(`{"name": "Migrating"}`)}, names) != ClassUnavailable ||
		Classify(Reply{Code: 500, Body: []byte(building)}, names) != ClassFailingEvent {
		t.Error("the names of the subscription did not decide")
	}
}

func TestAnErrorIsOneShortLineWithNoSecret(t *testing.T) {
	b := newTestSub(t, HaltOnFailure).batch(1)
	for want, r := range map[string]Reply{
		"":         accepted,
		"HTTP 503": unavailable,
		"HTTP 500: WorkerBuildInProgressError: try later": {
			Code: 500, Body: []byte(`{"name": "Error", "cause": ` + building + `}`),
		},
		"HTTP 422: no such order":         {Code: 422, Body: []byte(`{"error": "no such order"}`)},
		"HTTP 500, and ready_url says no": {Code: 500, NotReady: true},
		"HTTP 401: bad key [masked]":      {Code: 401, Body: []byte("bad key\nhunter2hunter2")},
		"exit 3: no room":                 {IsCommand: true, Code: 3, Body: []byte("working"), Stderr: "no room\n"},
	} {
		call := NewCall(b, r, secret.NewSet("hunter2hunter2"), epoch, epoch)
		if call.Error != want || strings.Contains(call.Excerpt, "hunter2") {
			t.Errorf("the error is %q, want %q; the excerpt is %q", call.Error, want, call.Excerpt)
		}
	}
	call := NewCall(b, Reply{Code: 500, Body: []byte(strings.Repeat("\x1b[31mx\xff", 8000))}, nil, epoch, epoch)
	if len([]rune(call.Error)) > maxErrorChars || len([]rune(call.Excerpt)) > maxExcerptChars ||
		strings.Contains(call.Error+call.Excerpt, "\x1b") {
		t.Errorf("a long reply is kept as %q and %q", call.Error, call.Excerpt)
	}
}

func TestRetryAfterIsSecondsOrADateAndAtMostAnHour(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, " 7 ": 7 * time.Second, "0": 0,
		"3601": time.Hour, "99999999999999999999999": time.Hour,
		"Wed, 02 Jan 2030 03:14:05 GMT":     10 * time.Minute,
		"Wednesday, 02-Jan-30 03:14:05 GMT": 10 * time.Minute,
		"Wed Jan  2 03:14:05 2030":          10 * time.Minute,
		"Fri, 31 Dec 9999 23:59:59 GMT":     time.Hour,
		"Wed, 02 Jan 2030 03:04:00 GMT":     -5 * time.Second,
	} {
		if got := parseRetryAfter(value, epoch).Sub(epoch); got != want {
			t.Errorf("%q asks for %s, want %s", value, got, want)
		}
	}
	for _, nonsense := range []string{"", "soon", "-5", "1e3", "5 minutes", "99999999999999 years"} {
		if got := parseRetryAfter(nonsense, epoch); !got.IsZero() {
			t.Errorf("%q asks for %s", nonsense, got)
		}
	}
}

func TestRetryAfterIsNotMadeEarlyByTheStoresRounding(t *testing.T) {
	now := epoch.Add(900 * time.Microsecond)
	if stored := parseRetryAfter("1", now).Truncate(time.Millisecond); stored.Before(now.Add(time.Second)) {
		t.Errorf("it is stored as %s", stored)
	}
}
