package delivery

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"andon/internal/stream"
	"andon/store"
)

// RoundTrip answers without a socket, because the fake clock does not advance while a goroutine waits on one.
func (rc *receiver) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.Body == nil {
		r.Body = http.NoBody
	}
	rc.ServeHTTP(w, r)
	return w.Result(), r.Context().Err()
}

// onFakeClock runs the real store and sender on a fake clock, so that a sleep takes no time.
func onFakeClock(t *testing.T, test func(*testing.T, *rig, *receiver)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := stoppedRig(t)
		rc := &receiver{url: "http://127.0.0.1/in-memory"}
		r.inMemory = rc
		r.timeout = 48 * time.Hour
		test(t, r.start(), rc)
	})
}

// advance moves the fake clock forward, and waits until the service is idle again.
func advance(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func withDefaults(s *stream.Settings) {
	defaults := stream.DefaultSettings()
	defaults.Streams = s.Streams
	defaults.URL = s.URL
	*s = defaults
}

func TestTheDefaultBackoffHaltsAfterFifteenAttemptsInAboutTwoHours(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		rc.set(responds(503, ""))
		r.subscribe("billing", rc.url, withDefaults, skipOnFailure)
		for n := 1; n <= 15; n++ {
			r.emit(1) // Neither a new event nor a restart shortens a wait.
			r.await("billing", attempted(n))
			r.restart()
		}
		advance(6 * time.Hour)

		calls := rc.seen()
		s := r.status("billing")
		if len(calls) != 15 || s.Halt != stream.HaltReceiverUnavailable || s.Lag != 15 || s.DeadLetters > 0 {
			t.Fatalf("%d calls left %+v", len(calls), s)
		}
		for i := range 14 {
			wait := calls[i+1].at.Sub(calls[i].at)
			want := min(time.Second<<i, 30*time.Minute)
			if wait < want*8/10 || wait > want*12/10 {
				t.Errorf("wait %d took %s, want about %s", i+1, wait, want)
			}
		}
		const want = `{"subscription":"billing","reason":"receiver_unavailable","cursor":0,` +
			`"attempts":15,"error":"HTTP 503"}`
		if halts := r.notices(stream.DeliveryHalted); len(halts) != 1 || string(halts[0].Payload) != want {
			t.Errorf("the halts are %+v", halts)
		}
	})
}

func TestAMinuteOfBuildErrorsLosesNothingWithDefaultSettings(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, r *rig, rc *receiver) {
		ids := r.emit(10)
		rc.set(responds(500, stillBuilding))
		r.subscribe("billing", rc.url, withDefaults, skipOnFailure)
		advance(time.Minute)
		rc.set(nil)
		r.wantNothingLost(rc, ids)
	})
}

func TestASubscriptionInBackoffProbesEveryFiveSecondsAndContinuesWhenReady(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		ids := r.emit(2)
		rc.set(responds(503, ""))
		r.subscribe("billing", rc.url, withBackoff(time.Hour), withReadyURL(rc.url+"/ready"))
		advance(time.Minute + time.Second)
		if s := r.status("billing"); len(rc.seen()) != 13 || len(rc.sent()) > 0 || s.Attempts != 1 {
			t.Fatalf("%d calls in a minute left %+v", len(rc.seen()), s)
		}
		rc.set(nil)
		advance(5 * time.Second)
		rc.wantAccepted(t, ids)
	})
}

func TestAProbeThatAlwaysSaysYesDoesNotShortenABackoff(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		ids := r.emit(1)
		rc.set(func(w http.ResponseWriter, call request) {
			if call.Method == http.MethodPost {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		})
		r.subscribe("billing", rc.url, withBackoff(time.Hour), withReadyURL(rc.url+"/ready"))
		advance(time.Minute)
		wantIDs(t, rc.sent(), ids)
	})
}

func TestRetryNowAndANewURLEndABackoffAtOnce(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		r.emit(1)
		rc.set(responds(503, ""))
		r.subscribe("billing", rc.url, withBackoff(time.Hour))
		changeURL := stream.Edit(func(s *stream.Settings) error {
			s.URL += "/v2"
			return nil
		}, false)
		for i, action := range []stream.Action{stream.RetryNow, changeURL} {
			synctest.Wait()
			r.apply("billing", action)
			synctest.Wait()
			if len(rc.seen()) != i+2 {
				t.Fatalf("after action %d there are %d calls", i+1, len(rc.seen()))
			}
		}
	})
}

func TestARedriveWaitsForAsLongAsTheReceiverAsks(t *testing.T) {
	for state, letters := range map[stream.State]int{stream.Retrying: 2, stream.Halted: 3} {
		t.Run(string(state), func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
				ids := r.emit(letters)
				rc.set(responds(422, ""))
				r.subscribe("billing", rc.url, skipOnFailure)
				before := r.await("billing", caughtUp)

				rc.set(func(w http.ResponseWriter, _ request) {
					w.Header().Set("Retry-After", "600")
					w.WriteHeader(http.StatusTooManyRequests)
				})
				calls := len(rc.sent())
				must(r.Subscriptions.Redrive(t.Context(), "billing", store.DeadLetterSelection{All: true}))(t)
				advance(9 * time.Minute)
				wantIDs(t, rc.sent()[calls:], ids[:1])
				if s := r.status("billing"); s.State() != state || time.Until(s.NextAttemptAt) != time.Minute {
					t.Fatalf("it waits as %s until %s", s.State(), s.NextAttemptAt)
				}

				advance(time.Hour)
				wantIDs(t, rc.sent()[calls:], ids)
				s := r.status("billing")
				if s.State() != before.State() || s.DeadLetters != letters || !s.NextAttemptAt.IsZero() {
					t.Errorf("it is left with %+v", s)
				}
			})
		})
	}
}
