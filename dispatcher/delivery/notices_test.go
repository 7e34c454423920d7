package delivery

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/store"
)

// notify subscribes to notices as `andon notify` does, under the name "notify".
func (r *rig) notify(request stream.NoticeRequest) {
	r.t.Helper()
	_, _, err := r.Subscriptions.Notify(r.t.Context(), "ada", request)
	check(r.t, err)
}

// report raises a notice about the disk, or with an empty problem its all-clear.
func (r *rig) report(problem string) {
	r.t.Helper()
	check(r.t, r.SetServerProblem(r.t.Context(), health.DiskSpace, problem))
}

func TestNoticesThatDoNotGetThroughAreARedRowUntilOneDoes(t *testing.T) {
	for _, status := range []int{401, 404, 500, 503} {
		t.Run(http.StatusText(status), func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
				rc.set(responds(status, ""))
				r.notify(stream.NoticeRequest{URL: rc.url, Format: stream.FormatNtfy})
				r.report("it is full")
				advance(5 * time.Minute)
				if s := r.status("notify"); s.State() != stream.Retrying {
					t.Fatalf("a short outage leaves %+v", s)
				}
				advance(10 * time.Minute)
				r.restart()
				advance(24 * time.Hour)
				s, halts := r.status("notify"), r.notices(stream.DeliveryHalted)
				if s.Halt != stream.HaltNoticesFailing || len(halts) != 1 || s.Attempts < 40 || s.Attempts > 80 {
					t.Fatalf("a day leaves %d halts and %+v", len(halts), s)
				}

				r.apply("notify", stream.RetryNow)
				r.await("notify", attempted(s.Attempts+1))

				rc.set(nil)
				advance(time.Hour)
				s, allClears := r.status("notify"), r.notices(stream.AttentionCleared)
				if s.State() != stream.Active || s.Lag+s.DeadLetters > 0 || len(allClears) != 1 {
					t.Errorf("the end of the outage leaves %d all-clears and %+v", len(allClears), s)
				}
			})
		})
	}
}

func TestANewTokenIsTriedAtOnce(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		rc.set(responds(401, ""))
		r.notify(stream.NoticeRequest{URL: rc.url})
		r.report("it is full")
		advance(time.Hour)
		rc.set(nil)
		r.notify(stream.NoticeRequest{URL: rc.url, Headers: map[string]string{"Authorization": "Bearer new"}})
		advance(time.Second)
		if s := r.status("notify"); s.State() != stream.Active || s.Lag > 0 {
			t.Errorf("it is left with %+v", s)
		}
	})
}

func TestAMessageThatArrivesOutOfOrderIsNotTakenForTheLatestNews(t *testing.T) {
	const bad, good, neither = "Andon needs you", "Andon: all clear", "Andon"
	for name, c := range map[string]struct {
		// before is delivered, the first of during fails three times with the status, and the rest follow it.
		before, during []string
		status         int
		want           []string
	}{
		"a notice in an outage":     {nil, []string{"full", ""}, 500, []string{good, neither}},
		"an all-clear in an outage": {[]string{"full"}, []string{"", "full again"}, 500, []string{bad, neither}},
		"a redriven notice":         {nil, []string{"full", ""}, 400, []string{good, neither}},
		"a notice that still holds": {nil, []string{"full"}, 400, []string{bad}},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
				r.notify(stream.NoticeRequest{URL: rc.url, Format: stream.FormatNtfy})
				for _, problem := range c.before {
					r.report(problem)
				}
				advance(time.Minute)
				failures := len(c.before) + 3
				rc.set(func(w http.ResponseWriter, _ request) {
					if len(rc.seen()) == failures {
						rc.set(nil)
					}
					w.WriteHeader(c.status)
				})
				for _, problem := range c.during {
					r.report(problem)
				}
				advance(time.Minute)
				if c.status == 400 {
					must(r.Subscriptions.Redrive(t.Context(), "notify", store.DeadLetterSelection{All: true}))(t)
					advance(time.Minute)
				}

				var titles []string
				for _, call := range rc.seen()[failures:] {
					title := call.Header.Get("Title")
					titles = append(titles, title)
					if strings.Contains(call.message(), "out of date") != (title == neither) {
						t.Errorf("%s says %s", title, call.message())
					}
				}
				if !slices.Equal(titles, c.want) {
					t.Errorf("the titles are %q, want %q", titles, c.want)
				}
			})
		})
	}
}

func TestAnErrorKeepsNeitherTheTokenInAnAddressNorARecipient(t *testing.T) {
	r := newRig(t)
	echo := r.receiver(func(w http.ResponseWriter, call request) {
		http.Error(w, call.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	r.mailServer("", map[string][]string{"RCPT": {"550 5.1.1 <ops@example.test> is unknown"}})
	r.subscribe("ntfy", strings.Replace(echo.url, "://", "://:tk_secret@", 1))
	r.subscribe("mail", opsAddress)
	for name, want := range map[string]string{"ntfy": "Basic [masked]", "mail": "<[masked]> is unknown"} {
		if call := r.testCall(name); !strings.HasSuffix(call.Error, want) {
			t.Errorf("%s gives %q", name, call.Error)
		}
	}
}
