package e2e

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
)

// verifyAllClears checks that no kill has lost or repeated an all-clear, and returns how many there are.
// The server must have stopped, and its schedule must be paused.
func (tt *torture) verifyAllClears() (allClears int) {
	t, ctx := tt.t, tt.t.Context()
	board := must(store.Open(ctx, tt.home.Database(), task.DefaultPolicy()))(t)
	defer func() { noError(t, board.Close()) }()

	// These map an item's anchor to its latest notice, and to whether that has had its all-clear.
	notices, isCleared := map[string]int64{}, map[string]bool{}
	filter := store.EventFilter{Stream: stream.System, Kinds: []string{"attention/*"}}
	for _, e := range must(board.Events.List(ctx, filter, 0, math.MaxInt32))(t) {
		var payload stream.SystemEvent
		noError(t, json.Unmarshal(e.Payload, &payload))
		_, anchor, _ := strings.Cut(payload.Link, "#")
		if e.Kind == string(stream.AttentionRaised) {
			notices[anchor], isCleared[anchor] = e.ID, false
			continue
		}
		if isCleared[anchor] || payload.EventID != notices[anchor] {
			t.Errorf("the all-clear %s follows no open notice", e.Payload)
		}
		isCleared[anchor] = true
		allClears++
	}

	items := must(board.Attention(ctx, store.AttentionLimits{Items: math.MaxInt32}))(t)
	for anchor, id := range notices {
		i := slices.IndexFunc(items, func(item health.Item) bool { return item.Anchor() == anchor })
		if isListed := i >= 0; isListed == isCleared[anchor] {
			t.Errorf("%d: %s is listed: %v, and cleared: %v", id, anchor, isListed, isCleared[anchor])
		}
	}
	return allClears
}
