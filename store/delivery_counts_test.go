package store

import (
	"fmt"
	"testing"
	"time"

	"andon/internal/stream"
)

func (b board) lastMinutes(sub stream.Status, n int) []stream.Interval {
	b.t.Helper()
	return must(b.Subscriptions.History(b.t.Context(), sub, time.Minute, n))(b.t).Intervals
}

func (b board) sampleBacklogs() {
	b.t.Helper()
	if err := b.Subscriptions.SampleBacklogs(b.t.Context()); err != nil {
		b.t.Fatal(err)
	}
}

// wantHistory checks the latest intervals of billing, each written as delivered/failed/backlog.
func (b board) wantHistory(width time.Duration, want ...string) {
	b.t.Helper()
	var got []string
	for _, i := range must(b.Subscriptions.History(b.t.Context(), b.billing(), width, len(want)))(b.t).Intervals {
		got = append(got, fmt.Sprintf("%d/%d/%d", i.Delivered, i.Failed, i.Backlog))
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		b.t.Errorf("the history is %v, want %v", got, want)
	}
}

func TestTheHistoryHasTheBacklogOfASubscriptionThatMakesNoCalls(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.subscribeBilling()
		time.Sleep(time.Minute)
		b.order("paid", 5)
		b.answerBilling(200, 200, 503)
		b.sampleBacklogs()
		time.Sleep(2 * time.Minute)
		b.order("paid", 4)
		b.wantHistory(time.Minute, "0/0/0", "2/1/3", "0/0/3", "0/0/7")

		b.sampleBacklogs()
		time.Sleep(2 * time.Minute)
		b.actOnBilling(stream.Resume(false))
		b.answerBilling(200, 200, 200, 200, 200, 200, 200)
		b.sampleBacklogs()
		time.Sleep(time.Minute)
		b.wantHistory(time.Minute, "0/0/0", "2/1/3", "0/0/3", "0/0/7", "0/0/7", "7/0/7", "0/0/0")
		b.wantHistory(3*time.Hour, "0/0/0", "9/1/7")
	})
}

func TestCountsReuseTheirRowsAndGoWithTheSubscription(t *testing.T) {
	withFakeClock(t, func(t *testing.T, b board) {
		b.subscribeBilling()
		b.order("paid", 3)
		b.sampleBacklogs()
		b.answerBilling(200)
		b.sampleBacklogs()
		time.Sleep(30 * 24 * time.Hour)
		// The success closes the tally of 30 days ago, whose slots the failure has taken.
		b.answerBilling(503)
		b.actOnBilling(stream.Resume(false))
		b.answerBilling(200)

		b.wantHistory(time.Minute, "0/0/2", "1/1/2")
		b.wantHistory(12*time.Hour, "0/0/2", "1/1/2")
		if n := b.countRows("delivery_counts"); n != 2 {
			t.Errorf("there are %d rows, want one in each ring", n)
		}
		if err := b.Subscriptions.Remove(t.Context(), "billing", "ada", nil); err != nil {
			t.Fatal(err)
		}
		if n := b.countRows("delivery_counts") + b.countRows("delivery_spans"); n != 0 {
			t.Errorf("%d rows are left", n)
		}
	})
}
