package store

import (
	"context"
	"math"

	"andon/internal/stream"
)

// SeekResult is a subscription with the effect of a seek.
type SeekResult struct {
	stream.Status
	Effect stream.SeekEffect
}

// PreviewSeek returns a subscription as it is, with what a seek to after an event would do.
func (ss Subscriptions) PreviewSeek(ctx context.Context, name string, after int64) (SeekResult, error) {
	return read(ctx, ss.s, func(v *view) (SeekResult, error) {
		sub, err := v.subscription(name)
		if err != nil {
			return SeekResult{}, err
		}
		effect, err := v.seekEffect(sub, after)
		if err != nil {
			return SeekResult{}, err
		}
		status, err := v.subscriptionStatus(sub)
		return SeekResult{Status: status, Effect: effect}, err
	})
}

// seekReceipt has the JSON keys of a [subscriptionReceipt], which is what earlier releases stored for a seek.
type seekReceipt struct {
	subscriptionReceipt
	Effect stream.SeekEffect
}

// Seek moves a subscription's cursor to after an event. If a page asks for it, seen is what that page said it would
// do. Otherwise it is nil. The events are counted in the write, so that no call can come in between.
func (ss Subscriptions) Seek(
	ctx context.Context, name, actor string, after int64, seen *stream.SeenSeek,
) (SeekResult, error) {
	receipt, err := write(ctx, ss.s, func(t *tx) (seekReceipt, error) {
		sub, err := t.subscription(name)
		if err != nil {
			return seekReceipt{}, err
		}
		effect, err := t.seekEffect(sub, after)
		if err != nil {
			return seekReceipt{}, err
		}
		if seen != nil {
			if err := seen.Check(sub, effect); err != nil {
				return seekReceipt{}, err
			}
		}
		sub, err = t.changeAndWakeSender(sub, actor, stream.Seek(after))
		return seekReceipt{newSubscriptionReceipt(sub, false, t.now), effect}, err
	})
	if err != nil {
		return SeekResult{}, err
	}
	status, err := read(context.WithoutCancel(ctx), ss.s, receipt.status)
	return SeekResult{Status: status, Effect: receipt.Effect}, err
}

func (v *view) seekEffect(sub stream.Subscription, after int64) (stream.SeekEffect, error) {
	head, err := v.head()
	if err != nil {
		return stream.SeekEffect{}, err
	}
	if err := stream.CheckSeek(after, head); err != nil {
		return stream.SeekEffect{}, err
	}
	ranges, err := v.indexRanges(sub.Filter, sub.Name)
	if err != nil {
		return stream.SeekEffect{}, err
	}
	between := window{after: min(after, sub.Cursor), before: max(after, sub.Cursor) + 1, n: math.MaxInt}
	n, err := v.countIn(ranges, between)
	if err != nil {
		return stream.SeekEffect{}, err
	}
	return sub.SeekEffectOf(after, n), nil
}
