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

const stillBuilding = `{"error": {"name": "Error", "message": "call failed", "cause": {"name": "WorkerBuildInProgressError"}}}`

func resets(w http.ResponseWriter, _ request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		conn.Close()
	}
}

// outlast waits through more attempts than strikes and the fuse together would take.
func (r *rig) outlast(words string) {
	r.t.Helper()
	s := r.await("billing", func(s stream.Status) bool { return s.Attempts >= 12 || s.DeadLetters > 0 || halted(s) })
	if s.State() != stream.Retrying || s.DeadLetters > 0 || !strings.Contains(s.LastError, words) || strings.Contains(s.LastError, "hunter2") {
		r.t.Fatalf("want it retrying with %q: %+v", words, s)
	}
}

func (r *rig) wantNothingLost(rc *receiver, ids []int64) {
	r.t.Helper()
	s := r.await("billing", caughtUp)
	rc.wantTaken(r.t, ids)
	if s.State() != stream.Active || s.DeadLetters+len(r.told(stream.EventSkipped))+len(r.told(stream.DeliveryHalted)) > 0 {
		r.t.Errorf("it skipped or halted: %+v", s)
	}
}

func TestAnOutageUnderSkipLosesNothing(t *testing.T) {
	t.Parallel()
	for words, does := range map[string]behaviour{
		"WorkerBuildInProgressError": says(500, stillBuilding), "reset": resets, "HTTP 503": says(503, ""), "HTTP 429": says(429, ""),
	} {
		t.Run(words, func(t *testing.T) {
			r := newRig(t)
			ids, rc := r.emit(5), r.receiver(does)
			r.subscribe("billing", rc.url+"/hunter2?hunter2", skipping)
			r.outlast(words)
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

	ids, rc := r.emit(5), &receiver{}
	r.subscribe("billing", fmt.Sprintf("http://127.0.0.1:%d/hunter2?hunter2", port), skipping)
	r.outlast("refused")
	check(t, syscall.Listen(fd, 16))
	server := &httptest.Server{Listener: must(net.FileListener(socket))(t), Config: &http.Server{Handler: rc}}
	server.Start()
	defer server.Close()
	r.wantNothingLost(rc, ids)
}

func TestABadCertificateUnderSkipLosesNothing(t *testing.T) {
	r := newRig(t)
	ids, rc := r.emit(5), r.receiver(nil)
	untrusted := httptest.NewUnstartedServer(rc)
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	r.subscribe("billing", untrusted.URL+"/hunter2?hunter2", skipping)
	r.outlast("certificate")
	r.apply("billing", stream.Edit(func(s *stream.Settings) error { s.URL = rc.url; return nil }))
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
	seconds, huge := throttled("seconds", "1", attempts(2)), throttled("huge", "99999999999999999999")
	throttled("date", date.UTC().Format(http.TimeFormat))
	throttled("nonsense", "soon", attempts(3))

	if next := r.await("date", tried(1)).NextAttemptAt; !next.Equal(date) {
		t.Errorf("the next attempt is at %s, want %s", next, date)
	}
	if next := r.await("huge", tried(1)).NextAttemptAt; next.Sub(huge.seen()[0].at) < time.Hour || time.Until(next) > time.Hour+time.Millisecond {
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
	ids, rc := r.emit(1), r.receiver(nil)
	rc.set(func(w http.ResponseWriter, _ request) {
		if len(rc.seen()) == 3 {
			w.Header().Set("Retry-After", "1") // the wait to restart in
		}
		if len(rc.seen()) == 6 {
			rc.set(nil)
		}
		w.WriteHeader(http.StatusInternalServerError)
	})
	r.subscribe("billing", rc.url, attempts(15))
	r.await("billing", func(s stream.Status) bool { return s.Attempts >= 3 || caughtUp(s) })
	r.restart()
	r.wantNothingLost(rc, ids)
	if calls := rc.seen(); len(calls) != 7 || calls[3].at.Sub(calls[2].at) < time.Second {
		t.Errorf("there were %d calls, and the wait took %s", len(calls), calls[3].at.Sub(calls[2].at))
	}
}

func TestEventsCollectBehindAHaltOrAPauseAcrossARestart(t *testing.T) {
	r := newRig(t)
	receivers := map[stream.State]*receiver{stream.Halted: r.receiver(says(503, "")), stream.Paused: r.receiver(nil)}
	r.subscribe("halted", receivers[stream.Halted].url, attempts(2))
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
		rc.wantTaken(t, ids)
	}
}

func TestACallCutOffByAShutdownCountsForNothingAndIsMadeAgain(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	ids, rc := r.emit(1), r.receiver(g.holds)
	r.subscribe("billing", rc.url, attempts(1))
	g.await(g.arrived)
	rc.set(nil)
	r.restart()
	r.wantNothingLost(rc, ids)
}

func TestFiftyHungReceiversHoldUpNeitherASoundOneNorAppends(t *testing.T) {
	r := newRig(t)
	g := r.gate()
	hung, sound := r.receiver(g.holds), r.receiver(nil)
	ids := r.emit(1)
	for i := range 50 {
		r.subscribe(fmt.Sprint("hung-", i), hung.url)
		g.await(g.arrived)
	}
	r.subscribe("sound", sound.url)
	for range 20 {
		ids = append(ids, r.emit(1)...)
		r.await("sound", caughtUp)
	}
	sound.wantTaken(t, ids)
	if len(g.left) > 0 || len(hung.seen()) != 50 {
		t.Errorf("%d of the %d hung calls have ended", len(g.left), len(hung.seen()))
	}
}

func TestResumeOnEndsAHaltButNotAfterGone(t *testing.T) {
	r := newRig(t)
	ids, down, gone := r.emit(2), r.receiver(says(503, "")), r.receiver(says(410, ""))
	onDeploy := func(s *stream.Settings) { s.ResumeOn = "worker-updated" }
	r.subscribe("down", down.url, attempts(2), onDeploy)
	r.subscribe("gone", gone.url, skipping, onDeploy)
	r.await("down", halted)
	r.await("gone", halted)
	down.set(nil)

	r.emitOne("deploys", "worker-updated", `{}`)
	if s := r.status("down"); halted(s) {
		t.Fatalf("the append returned before the resume: %+v", s)
	}
	r.await("down", caughtUp)
	down.wantTaken(t, ids)
	if s := r.status("gone"); s.Halt != stream.Gone || s.Lag != 2 || len(gone.seen()) != 1 {
		t.Errorf("after %d calls it is %+v", len(gone.seen()), s)
	}
}

func TestReadyURLDecidesWhoIsAtFault(t *testing.T) {
	r := newRig(t)
	ids, rc, probe := r.emit(2), r.receiver(nil), r.receiver(says(503, ""))
	r.subscribe("billing", rc.url, skipping, func(s *stream.Settings) {
		s.ReadyURL, s.Headers = probe.url+"/hunter2", map[string]string{"X-Key": "for the webhook"}
	})
	r.outlast("ready_url says no: HTTP 503")
	if len(rc.seen()) > 0 || probe.seen()[0].Header.Get("X-Key") != "" {
		t.Fatal("an event went out before the first yes, or the headers went to another host")
	}
	probe.set(nil)
	r.wantNothingLost(rc, ids)

	probe.set(says(503, ""))
	rc.set(says(500, ""))
	r.emit(1)
	r.outlast("HTTP 500, and ready_url says no")
	probe.set(nil)
	if s := r.await("billing", caughtUp); s.DeadLetters != 1 {
		t.Errorf("a ready receiver's refusal did not count: %+v", s)
	}
}
