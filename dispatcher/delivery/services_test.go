package delivery

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
)

func inFormat(format stream.Format) option {
	return func(s *stream.Settings) { s.Format = format }
}

func TestDiscordAndNtfyAreToldWhatIsGoodNews(t *testing.T) {
	for _, c := range []struct {
		notice          stream.SystemEvent
		flags, priority string
	}{
		{stream.SystemEvent{Kind: stream.AttentionRaised}, `"flags":4}`, "high"},
		{stream.SystemEvent{Kind: stream.AttentionCleared}, `"flags":4100}`, "low"},
		{stream.SystemEvent{Kind: stream.AttentionCleared, NeedsPerson: true}, `"flags":4}`, "default"},
	} {
		event := c.notice.Event("ada")
		b := stream.Batch{Events: []stream.Event{event}}
		b.Sub.Settings = stream.Settings{URL: "http://127.0.0.1/a?thread_id=7&wait=false", Format: stream.FormatDiscord}
		discord := encode(b, "http://board")
		if discord.url != "http://127.0.0.1/a?thread_id=7&wait=true" || !strings.Contains(string(discord.body),
			`[Open](<`+event.Link("http://board")+`>)","allowed_mentions":{"parse":[]},`+c.flags) {
			t.Errorf("Discord gets %s at %s", discord.body, discord.url)
		}
		b.Sub.Format = stream.FormatNtfy
		ntfy := encode(b, "http://board").header
		if ntfy.Get("Priority") != c.priority || ntfy.Get("Click") != event.Link("http://board") {
			t.Errorf("ntfy gets %v", ntfy)
		}
	}
}

func TestAServicesRequestForAPauseIsObeyed(t *testing.T) {
	usedUp := func(w http.ResponseWriter, _ request) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset-After", "30.5")
	}
	for name, c := range map[string]struct {
		format stream.Format
		first  handler
		want   time.Duration
	}{
		"discord at its ease": {stream.FormatDiscord, responds(200, "{}"), 2 * time.Second},
		"discord's 429":       {stream.FormatDiscord, responds(429, `{"retry_after": 64.5}`), 64500 * time.Millisecond},
		"discord's long 429":  {stream.FormatDiscord, responds(429, `{"retry_after": 1e300}`), time.Hour},
		"discord's last call": {stream.FormatDiscord, usedUp, 30500 * time.Millisecond},
		"ntfy's 429":          {stream.FormatNtfy, responds(429, ""), 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
				rc.set(func(w http.ResponseWriter, call request) {
					rc.set(nil)
					c.first(w, call)
				})
				r.emit(2)
				r.subscribe("billing", rc.url, inFormat(c.format), skipOnFailure)
				status := r.await("billing", caughtUp)
				calls := rc.seen()
				gap := calls[1].at.Sub(calls[0].at)
				if gap.Truncate(10*time.Millisecond) != c.want || status.DeadLetters > 0 {
					t.Errorf("the second call came after %s, and it leaves %+v", gap, status)
				}
			})
		})
	}
}

func TestATestDoesNotWaitOutALongPause(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		rc.set(responds(429, `{"retry_after": 600}`))
		r.subscribe("billing", rc.url, withDefaults, inFormat(stream.FormatDiscord))
		r.testCall("billing")
		_, err := r.service.Test(t.Context(), "billing", "ada")
		if err == nil || !strings.Contains(err.Error(), "asked for a pause") || len(rc.seen()) != 1 {
			t.Errorf("it gives %v after %d calls", err, len(rc.seen()))
		}
	})
}

func TestNtfyGetsABurstAndThenItsSteadyRate(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		r.emit(53)
		r.subscribe("billing", rc.url, inFormat(stream.FormatNtfy))
		r.await("billing", caughtUp)
		calls := rc.seen()
		burst, all := calls[49].at.Sub(calls[0].at), calls[52].at.Sub(calls[0].at)
		if burst != 0 || all != 15*time.Second {
			t.Errorf("50 calls took %s, and 53 took %s", burst, all)
		}
	})
}

func TestADeletedDiscordWebhookIsNotCalledAgain(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		rc.set(responds(404, `{"message": "Unknown Webhook", "code": 10015}`))
		r.emit(2)
		r.subscribe("billing", rc.url, inFormat(stream.FormatDiscord), skipOnFailure)
		advance(time.Minute)
		if s := r.status("billing"); s.Halt != stream.HaltGone || s.Lag != 2 || len(rc.seen()) != 1 {
			t.Errorf("%d calls leave %+v", len(rc.seen()), s)
		}
	})
}
