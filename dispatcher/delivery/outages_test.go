package delivery

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"andon/internal/stream"
)

const stillBuilding = `{"error": {"name": "Error", "message": "call failed", ` +
	`"cause": {"name": "WorkerBuildInProgressError"}}}`

func resets(w http.ResponseWriter, _ request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		conn.Close()
	}
}

// wantStillRetrying waits for more attempts than it would take to skip events and trip the fuse.
func (r *rig) wantStillRetrying(message string) {
	r.t.Helper()
	s := r.await("billing", func(s stream.Status) bool { return s.Attempts >= 12 || s.DeadLetters > 0 || halted(s) })
	if s.State() != stream.Retrying || s.DeadLetters > 0 ||
		!strings.Contains(s.LastError, message) || strings.Contains(s.LastError, "hunter2") {
		r.t.Fatalf("want it retrying with %q: %+v", message, s)
	}
}

func (r *rig) wantNothingLost(rc *receiver, ids []int64) {
	r.t.Helper()
	s := r.await("billing", caughtUp)
	rc.wantAccepted(r.t, ids)
	notices := len(r.notices(stream.EventSkipped)) + len(r.notices(stream.DeliveryHalted))
	if s.State() != stream.Active || s.DeadLetters+notices > 0 {
		r.t.Errorf("it skipped or halted: %+v", s)
	}
}

func TestAnOutageUnderSkipLosesNothing(t *testing.T) {
	t.Parallel()
	for message, handle := range map[string]handler{
		"WorkerBuildInProgressError": responds(500, stillBuilding),
		"reset":                      resets,
		"HTTP 503":                   responds(503, ""),
		"HTTP 429":                   responds(429, ""),
	} {
		t.Run(message, func(t *testing.T) {
			r := newRig(t)
			ids := r.emit(5)
			rc := r.receiver(handle)
			r.subscribe("billing", rc.url+"/hunter2?hunter2", skipOnFailure)
			r.wantStillRetrying(message)
			rc.set(nil)
			r.wantNothingLost(rc, ids)
		})
	}
}

func TestAClosedPortUnderSkipLosesNothing(t *testing.T) {
	r := newRig(t)
	// A socket that is bound and does not yet listen refuses calls, and keeps others off its port.
	fd := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0))(t)
	socket := os.NewFile(uintptr(fd), "socket")
	defer socket.Close()
	check(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	port := must(syscall.Getsockname(fd))(t).(*syscall.SockaddrInet4).Port

	ids := r.emit(5)
	rc := &receiver{}
	r.subscribe("billing", fmt.Sprintf("http://127.0.0.1:%d/hunter2?hunter2", port), skipOnFailure)
	r.wantStillRetrying("refused")
	check(t, syscall.Listen(fd, 16))
	server := &httptest.Server{Listener: must(net.FileListener(socket))(t), Config: &http.Server{Handler: rc}}
	server.Start()
	defer server.Close()
	r.wantNothingLost(rc, ids)
}

func TestABadCertificateUnderSkipLosesNothing(t *testing.T) {
	r := newRig(t)
	ids := r.emit(5)
	rc := r.receiver(nil)
	untrusted := httptest.NewUnstartedServer(rc)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	r.subscribe("billing", untrusted.URL+"/hunter2?hunter2", skipOnFailure)
	r.wantStillRetrying("certificate")
	r.apply("billing", stream.Edit(func(s *stream.Settings) error {
		s.URL = rc.url
		return nil
	}, false))
	r.wantNothingLost(rc, ids)
}

func TestRetryAfterIsNeverUndercut(t *testing.T) {
	r := newRig(t)
	r.emit(1)
	throttled := func(name, value string, options ...option) *receiver {
		rc := r.receiver(func(w http.ResponseWriter, _ request) {
			w.Header().Set("Retry-After", value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		r.subscribe(name, rc.url, options...)
		return rc
	}
	date := time.Now().Add(30 * time.Minute).Truncate(time.Second)
	seconds := throttled("seconds", "1", withMaxAttempts(2))
	huge := throttled("huge", "99999999999999999999")
	throttled("date", date.UTC().Format(http.TimeFormat))
	throttled("nonsense", "soon", withMaxAttempts(3))

	if next := r.await("date", attempted(1)).NextAttemptAt; !next.Equal(date) {
		t.Errorf("the next attempt is at %s, want %s", next, date)
	}
	next := r.await("huge", attempted(1)).NextAttemptAt
	if next.Sub(huge.seen()[0].at) < time.Hour || time.Until(next) > time.Hour+time.Millisecond {
		t.Errorf("the next attempt is at %s, want it in an hour", next)
	}
	r.await("nonsense", halted)
	r.await("seconds", halted)
	if calls := seconds.seen(); calls[1].at.Sub(calls[0].at) < time.Second {
		t.Errorf("the second call came after %s", calls[1].at.Sub(calls[0].at))
	}
}

func TestEveryRetryHappensThoughTheServerRestartsDuringAWait(t *testing.T) {
	r := newRig(t)
	ids := r.emit(1)
	rc := r.receiver(nil)
	rc.set(func(w http.ResponseWriter, _ request) {
		if len(rc.seen()) == 3 {
			w.Header().Set("Retry-After", "1") // The restart happens during this wait.
		}
		if len(rc.seen()) == 6 {
			rc.set(nil)
		}
		w.WriteHeader(http.StatusInternalServerError)
	})
	r.subscribe("billing", rc.url, withMaxAttempts(15))
	r.await("billing", func(s stream.Status) bool { return s.Attempts >= 3 || caughtUp(s) })
	r.restart()
	r.wantNothingLost(rc, ids)
	if calls := rc.seen(); len(calls) != 7 || calls[3].at.Sub(calls[2].at) < time.Second {
		t.Errorf("there were %d calls, and the wait took %s", len(calls), calls[3].at.Sub(calls[2].at))
	}
}

func TestEventsCollectBehindAHaltOrAPauseAcrossARestart(t *testing.T) {
	r := newRig(t)
	receivers := map[stream.State]*receiver{
		stream.Halted: r.receiver(responds(503, "")),
		stream.Paused: r.receiver(nil),
	}
	r.subscribe("halted", receivers[stream.Halted].url, withMaxAttempts(2))
	r.subscribe("paused", receivers[stream.Paused].url)
	r.apply("paused", stream.Pause)
	ids := r.emit(1)
	r.await("halted", halted)
	receivers[stream.Halted].set(nil)
	ids = append(ids, r.emit(99)...)
	r.restart()
	for state, rc := range receivers {
		if s := r.status(string(state)); s.State() != state || s.Lag != 100 {
			t.Fatalf("want it %s with a lag of 100: %+v", state, s)
		}
		r.apply(string(state), stream.Resume(false))
		r.await(string(state), caughtUp)
		rc.wantAccepted(t, ids)
	}
}

func TestACallCutOffByAShutdownIsNotCountedAndIsRepeated(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	ids := r.emit(1)
	rc := r.receiver(g.hold)
	r.subscribe("billing", rc.url, withMaxAttempts(1))
	g.await(g.arrived)
	rc.set(nil)
	r.restart()
	r.wantNothingLost(rc, ids)
}

func TestFiftyHungReceiversDelayNeitherAHealthyOneNorAppends(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	hung := r.receiver(g.hold)
	healthy := r.receiver(nil)
	ids := r.emit(1)
	for i := range 50 {
		r.subscribe(fmt.Sprint("hung-", i), hung.url)
		g.await(g.arrived)
	}
	r.subscribe("healthy", healthy.url)
	for range 20 {
		ids = append(ids, r.emit(1)...)
		r.await("healthy", caughtUp)
	}
	healthy.wantAccepted(t, ids)
	if len(g.cancelled) > 0 || len(hung.seen()) != 50 {
		t.Errorf("%d of the %d hung calls have ended", len(g.cancelled), len(hung.seen()))
	}
}

func TestResumeOnEndsAHaltButNotAfterGone(t *testing.T) {
	r := newRig(t)
	ids := r.emit(2)
	down := r.receiver(responds(503, ""))
	gone := r.receiver(responds(410, ""))
	onDeploy := func(s *stream.Settings) { s.ResumeOn = "worker-updated" }
	r.subscribe("down", down.url, withMaxAttempts(2), onDeploy)
	r.subscribe("gone", gone.url, skipOnFailure, onDeploy)
	r.await("down", halted)
	r.await("gone", halted)
	down.set(nil)

	r.emitOne("deploys", "worker-updated", `{}`)
	if s := r.status("down"); halted(s) {
		t.Fatalf("the append returned before the resume: %+v", s)
	}
	r.await("down", caughtUp)
	down.wantAccepted(t, ids)
	if s := r.status("gone"); s.Halt != stream.HaltGone || s.Lag != 2 || len(gone.seen()) != 1 {
		t.Errorf("after %d calls it is %+v", len(gone.seen()), s)
	}
}

func TestReadyURLDecidesWhoIsAtFault(t *testing.T) {
	r := newRig(t)
	ids := r.emit(2)
	rc := r.receiver(nil)
	probe := r.receiver(responds(503, ""))
	r.subscribe("billing", rc.url, skipOnFailure, func(s *stream.Settings) {
		s.ReadyURL = probe.url + "/hunter2"
		s.Headers = map[string]string{"X-Key": "for the webhook"}
	})
	r.wantStillRetrying("ready_url says no: HTTP 503")
	if len(rc.seen()) > 0 || probe.seen()[0].Header.Get("X-Key") != "" {
		t.Fatal("an event went out before the first yes, or the headers went to another host")
	}
	probe.set(nil)
	r.wantNothingLost(rc, ids)

	probe.set(responds(503, ""))
	rc.set(responds(500, ""))
	r.emit(1)
	r.wantStillRetrying("HTTP 500, and ready_url says no")
	probe.set(nil)
	if s := r.await("billing", caughtUp); s.DeadLetters != 1 {
		t.Errorf("a ready receiver's refusal did not count: %+v", s)
	}
}
