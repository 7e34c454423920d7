package delivery

import (
	"bytes"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"andon/internal/stream"
	"andon/internal/task"
)

func verifies(t *testing.T, secret string, call request) bool {
	t.Helper()
	return must(webhooks.NewWebhook(secret))(t).Verify(call.body, call.Header) == nil
}

func TestAPayloadArrivesWithItsDigitsAndOrderUnderAValidSignature(t *testing.T) {
	r := newRig(t)
	const payload = `{"z":9223372036854775807,"a":1.10,"m":[1e999,-0,"<é&>"]}`
	rc := r.receiver(nil)
	secret := r.subscribe("billing", rc.url, func(s *stream.Settings) {
		s.Headers = map[string]string{"x-key": "abc"}
	}).Secret
	r.emitOne("orders", "paid", payload)
	r.await("billing", caughtUp)
	call := rc.seen()[0]
	const want = `{"subscription":"billing","events":[{"id":1,"stream":"orders","kind":"paid","payload":` +
		payload + `,"actor":"ada"`
	if !bytes.HasPrefix(call.body, []byte(want)) {
		t.Errorf("the body is %s", call.body)
	}
	if !verifies(t, secret, call) || call.Method != http.MethodPost ||
		call.Header.Get("Content-Type") != "application/json" || call.Header.Get("X-Key") != "abc" {
		t.Errorf("the call is a %s with %v", call.Method, call.Header)
	}
}

func TestEverySecretVerifiesAfterTwoRotationsAndARetryKeepsItsID(t *testing.T) {
	r := newRig(t)
	rc := r.receiver(responds(503, ""))
	first := r.subscribe("billing", rc.url, withMaxAttempts(1)).Secret
	r.emit(2)
	r.await("billing", halted)
	second := must(r.Subscriptions.RotateSecret(t.Context(), "billing", "ada", nil))(t).Secret
	third := must(r.Subscriptions.RotateSecret(t.Context(), "billing", "ada", nil))(t).Secret
	r.restart()
	rc.set(nil)
	r.apply("billing", stream.Resume(false))
	r.await("billing", caughtUp)

	calls := rc.seen()
	if verifies(t, second, calls[0]) || !verifies(t, first, calls[1]) || !verifies(t, second, calls[1]) ||
		!verifies(t, third, calls[1]) {
		t.Errorf("the signatures are %v and then %v", calls[0].Header, calls[1].Header)
	}
	if id := func(i int) string { return calls[i].Header.Get("Webhook-Id") }; id(0) != id(1) || id(1) == id(2) {
		t.Errorf("the ids are %s, %s and %s", id(0), id(1), id(2))
	}
}

func TestNoCallIsLargerThanAMebibyte(t *testing.T) {
	r := newRig(t)
	var ids []int64
	for range 6 {
		ids = append(ids, r.emitOne("orders", "paid", `"`+strings.Repeat("<", 256<<10-2)+`"`))
	}
	rc := r.receiver(nil)
	r.subscribe("billing", rc.url, func(s *stream.Settings) { s.BatchSize = 1000 })
	r.wantNothingLost(rc, ids)
	for _, call := range rc.seen() {
		if len(call.body) > 1<<20 || len(call.ids) != 3 {
			t.Errorf("a call has %d events in %d bytes", len(call.ids), len(call.body))
		}
	}
}

func TestReadableFormatsNameTheCardAndLinkToIt(t *testing.T) {
	r := newRig(t)
	card := must(r.Tasks.Create(t.Context(), "ada", task.Draft{Settings: task.Settings{Title: "Tell <!channel>"}}))(t)
	link := "http://board/tasks/" + string(card.ID)
	for format, parts := range map[stream.Format][]string{
		stream.FormatText:  {"text/plain", "Tell <!channel>", " " + link + "\n"},
		stream.FormatSlack: {`application/json{"text":"`, "Tell &lt;!channel&gt;", "<" + link + "|Open>"},
	} {
		rc := r.receiver(nil)
		r.subscribe(string(format), rc.url, func(s *stream.Settings) {
			s.Streams = []string{stream.Board}
			s.Format = format
		})
		r.await(string(format), caughtUp)
		got := rc.seen()[0].Header.Get("Content-Type") + string(rc.seen()[0].body)
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%q is not in %q", part, got)
			}
		}
	}
}

func TestARedirectIsNeverFollowed(t *testing.T) {
	r := newRig(t)
	elsewhere := r.receiver(nil)
	for _, code := range []int{301, 302, 303, 307, 308} {
		rc := r.receiver(func(w http.ResponseWriter, call request) {
			http.Redirect(w, call.Request, elsewhere.url, code)
		})
		r.subscribe(fmt.Sprint(code), rc.url)
		call := r.testCall(fmt.Sprint(code))
		if call.Class != stream.ClassUnavailable || *call.Code != code || len(elsewhere.seen()) > 0 {
			t.Errorf("%d gives %+v", code, call)
		}
	}
}

func TestStrangeRepliesEndAndAreClassified(t *testing.T) {
	r := newRig(t)
	endless := func(code int) handler {
		return func(w http.ResponseWriter, _ request) {
			w.WriteHeader(code)
			for {
				if _, err := w.Write(bytes.Repeat([]byte("x"), 4096)); err != nil {
					return
				}
			}
		}
	}
	hugeHeaders := func(w http.ResponseWriter, _ request) { w.Header().Set("X-Big", strings.Repeat("x", 1<<20)) }
	for name, c := range map[string]struct {
		handle handler
		want   stream.Class
	}{
		"endless-200":  {endless(200), stream.ClassSuccess},
		"endless-500":  {endless(500), stream.ClassFailingEvent},
		"binary":       {responds(500, "\xff\x00\x1b[2J"), stream.ClassFailingEvent},
		"huge-headers": {hugeHeaders, stream.ClassUnavailable},
		"not-http":     {respondsRaw("220 mail ready\r\n\r\n"), stream.ClassUnavailable},
		"silence":      {respondsRaw(""), stream.ClassUnavailable},
		"upgrade": {
			respondsRaw("HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n"), stream.ClassUnavailable,
		},
		"cut-off-500": {
			respondsRaw("HTTP/1.1 500 Oops\r\nContent-Length: 99\r\n\r\n{\"name\": \"Worker"), stream.ClassUnavailable,
		},
		"cut-off-200": {respondsRaw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nok"), stream.ClassSuccess},
	} {
		r.subscribe(name, r.receiver(c.handle).url)
		call := r.testCall(name)
		if call.Class != c.want || len(call.Excerpt) > 4000 ||
			strings.ContainsAny(call.Error+call.Excerpt, "\x00\x1b") {
			t.Errorf("%s gives %+v, want %s", name, call, c.want)
		}
	}
}

func TestWhatAReceiverEchoesOfItsAddressAndHeadersIsMasked(t *testing.T) {
	r := newRig(t)
	r.emit(1)
	for name, echo := range map[string]func(request) string{
		"uri":     func(call request) string { return call.RequestURI },
		"escaped": func(call request) string { return strings.ReplaceAll(call.URL.Path, "/", `\/`) },
		"query":   func(call request) string { return call.URL.Query().Get("key") },
		"header":  func(call request) string { return strings.Fields(call.Header.Get("X-Key"))[1] },
	} {
		rc := r.receiver(func(w http.ResponseWriter, call request) {
			http.Error(w, "not found: "+echo(call), http.StatusNotFound)
		})
		r.subscribe(name, rc.url+"/bot-hunter2/send?key=query-hunter2", withMaxAttempts(1), func(s *stream.Settings) {
			s.Headers = map[string]string{"X-Key": "Bearer header-hunter2"}
		})
		kept := fmt.Sprint(r.await(name, halted).LastError, must(r.Subscriptions.Calls(t.Context(), name, 0, 1))(t))
		for _, e := range r.notices(stream.DeliveryHalted) {
			if e.About == name {
				kept += string(e.Payload)
			}
		}
		if strings.Contains(kept, "hunter2") || !strings.Contains(kept, "not found") {
			t.Errorf("%s: it keeps %s", name, kept)
		}
	}
}

func TestEveryOldSigningSecretIsMasked(t *testing.T) {
	sub := stream.Subscription{Keys: stream.Keys{
		Secret:     "whsec_third",
		OldSecrets: []stream.OldSecret{{Secret: "whsec_second"}, {Secret: "whsec_first"}},
	}}
	if got := secretsOf(sub, nil).Mask("whsec_first whsec_second whsec_third"); strings.Contains(got, "whsec_") {
		t.Errorf("the reply is kept as %q", got)
	}
}

func TestATestCallChangesNothing(t *testing.T) {
	r := newRig(t)
	rc := r.receiver(responds(410, "no more"))
	before := r.subscribe("billing", rc.url)
	call := r.testCall("billing")
	if call.Class != stream.ClassGone || call.Excerpt != "no more" || !verifies(t, before.Secret, rc.seen()[0]) {
		t.Errorf("it gives %+v", call)
	}
	after := r.status("billing")
	calls := must(r.Subscriptions.Calls(t.Context(), "billing", 0, 1))(t)
	if !reflect.DeepEqual(after.Progress, before.Progress) || after.Position != 0 || len(calls) > 0 {
		t.Errorf("it leaves %+v and the calls %+v", after, calls)
	}
}
