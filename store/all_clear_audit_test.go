package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// noticeAudit follows the event log as a receiver would, and compares it with the attention list.
// It knows an item only by the link in its notice.
type noticeAudit struct {
	cursor int64
	// open has the latest notice of each item that has had no all-clear since, with its own id as its EventID.
	open map[string]stream.SystemEvent
}

// check reads the events since the last check. An item must not have ended and come back unannounced in between.
func (a *noticeAudit) check(ctx context.Context, s *Store) error {
	cleared, err := a.follow(ctx, s)
	if err != nil {
		return err
	}
	items, err := s.Attention(ctx, AttentionLimits{Items: 10_000})
	if err != nil {
		return err
	}
	isListed := func(anchor string) bool {
		return slices.ContainsFunc(items, func(item health.Item) bool { return item.Anchor() == anchor })
	}
	for _, anchor := range cleared {
		if _, raisedAgain := a.open[anchor]; !raisedAgain && isListed(anchor) {
			return fmt.Errorf("%s got an all-clear, and is still listed", anchor)
		}
	}
	schedules, err := s.Schedules.List(ctx)
	if err != nil {
		return err
	}
	anyFails := slices.ContainsFunc(schedules, func(s task.ScheduleStatus) bool {
		return s.Failures > 0 && (s.PausedBy == "" || s.HasUnfinishedCard())
	})
	isUnannouncedParent := func(item health.Item) bool {
		_, hasNotice := a.open[item.Anchor()]
		return item.Type == health.Abandoned && !hasNotice
	}
	for anchor, notice := range a.open {
		waitsForSchedule := anyFails && slices.Contains([]string{"cause", "triage", "schedule"}, notice.Type)
		waitsForChain := notice.Type == string(health.Abandoned) && slices.ContainsFunc(items, isUnannouncedParent)
		if !isListed(anchor) && !waitsForSchedule && !waitsForChain {
			return fmt.Errorf("%s is no longer listed, and got no all-clear", anchor)
		}
	}
	return nil
}

// follow returns the items that have been cleared.
func (a *noticeAudit) follow(ctx context.Context, s *Store) (cleared []string, err error) {
	if a.open == nil {
		a.open = map[string]stream.SystemEvent{}
	}
	filter := EventFilter{Stream: stream.System, Kinds: []string{"attention/*"}}
	events, err := s.Events.List(ctx, filter, a.cursor, 10_000)
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		a.cursor = e.ID
		var got stream.SystemEvent
		if err := json.Unmarshal(e.Payload, &got); err != nil {
			return nil, err
		}
		_, anchor, _ := strings.Cut(got.Link, "#")
		if e.Kind == string(stream.AttentionRaised) {
			got.EventID = e.ID
			a.open[anchor] = got
			continue
		}
		want := a.open[anchor]
		if got.EventID != want.EventID || got.Type != want.Type || got.Key != want.Key ||
			(got.Title != want.Title && !got.Removed) {
			return nil, fmt.Errorf("the all-clear %s follows the notice %+v", e.Payload, want)
		}
		delete(a.open, anchor)
		cleared = append(cleared, anchor)
	}
	return cleared, nil
}
