package delivery

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/wire"
)

func inBatchesOf(format stream.Format) option {
	return func(s *stream.Settings) {
		s.Format = format
		s.BatchSize = 1000
	}
}

// message returns the text that a chat service would show for a call.
func (r request) message() string {
	var slack wire.SlackMessage
	if json.Unmarshal(r.body, &slack) != nil {
		return string(r.body)
	}
	return slack.Text
}

var orderNumber = regexp.MustCompile(`order-\d+`)

func TestEachMessageFitsTheServiceAndNoEventIsLeftOut(t *testing.T) {
	for format, size := range map[stream.Format]int{stream.FormatSlack: 2000, stream.FormatText: 4095} {
		t.Run(string(format), func(t *testing.T) {
			onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
				var want []string
				for n := range 60 {
					want = append(want, fmt.Sprint("order-", n))
					r.emitOne("orders", "paid", fmt.Sprintf(`"order-%d %s"`, n, strings.Repeat("&é", n*2)))
				}
				r.subscribe("billing", rc.url, inBatchesOf(format))
				r.await("billing", caughtUp)

				var got []string
				for _, call := range rc.seen() {
					if len(call.message()) > size || strings.Contains(call.message(), "…") {
						t.Errorf("a message has %d bytes, or was shortened", len(call.message()))
					}
					got = append(got, orderNumber.FindAllString(call.message(), -1)...)
				}
				if fmt.Sprint(got) != fmt.Sprint(want) || len(rc.seen()) > len(want)/2 {
					t.Errorf("%d calls brought %v", len(rc.seen()), got)
				}
			})
		})
	}
}

func TestASlackWebhookGetsOneCallASecondFromAllItsSubscriptionsAndTests(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		r.service.callerFor(2).transport.RegisterProtocol("http", rc)
		slack := func(s *stream.Settings) { s.Format = stream.FormatSlack }
		r.subscribe("billing", rc.url, slack)
		r.subscribe("audit", rc.url, slack)
		r.emit(5)
		r.testCall("billing")
		r.await("billing", caughtUp)
		r.await("audit", caughtUp)

		calls := rc.seen()
		if len(calls) != 11 {
			t.Fatalf("there were %d calls", len(calls))
		}
		for i := range calls[1:] {
			if gap := calls[i+1].at.Sub(calls[i].at); gap != time.Second {
				t.Errorf("call %d came %s after the one before", i+2, gap)
			}
		}
	})
}

func TestAPauseStopsACallThatWaitsForItsTurn(t *testing.T) {
	onFakeClock(t, func(t *testing.T, r *rig, rc *receiver) {
		r.subscribe("billing", rc.url, func(s *stream.Settings) { s.Format = stream.FormatSlack })
		r.emit(2)
		advance(time.Second / 2)
		r.apply("billing", stream.Pause)
		advance(time.Hour)
		if calls := len(rc.seen()); calls != 1 {
			t.Errorf("there were %d calls", calls)
		}
	})
}
