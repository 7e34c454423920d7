package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"sync"

	"andon/internal/stream"
)

// Hooks stores the events that the hooks of config.yaml receive, and counts what they refuse.
type Hooks struct {
	s        *Store
	refusals *refusalCounts
}

// refusalCounts holds the totals of the hooks that have refused a delivery since the server started.
// Anyone can cause a refusal, so it is counted in memory, and costs no write of its own.
type refusalCounts struct {
	mu     sync.Mutex
	byHook map[string]stream.Refusals
}

func (r *refusalCounts) snapshot() map[string]stream.Refusals {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.byHook)
}

func bindRefusals(r *stream.Refusals) []column {
	return []column{
		intColumn("refused", &r.Count),
		stringColumn("refusal_reason", &r.Reason),
		timeColumn("refused_at", &r.At),
	}
}

func bindHookStatus(h *stream.HookStatus) []column {
	return append(bindRefusals(&h.Refusals),
		intColumn("received", &h.Received),
		timeColumn("received_at", &h.ReceivedAt),
	)
}

func (v *view) hookStatus(name string) (stream.HookStatus, error) {
	h, err := selectRow(v, bindHookStatus, `FROM hooks WHERE name = ?`, name)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return stream.HookStatus{}, err
	}
	h.Name, h.Hook = name, v.policy.Hooks[name]
	return h, nil
}

// List returns every hook, sorted by name.
func (hs Hooks) List(ctx context.Context) ([]stream.HookStatus, error) {
	latest := hs.refusals.snapshot()
	return read(ctx, hs.s, func(v *view) ([]stream.HookStatus, error) {
		return mapRows(slices.Sorted(maps.Keys(v.policy.Hooks)), func(name string) (stream.HookStatus, error) {
			h, err := v.hookStatus(name)
			if refusals, found := latest[name]; found {
				h.Refusals = refusals
			}
			return h, err
		})
	})
}

// Received is the result of a delivery to a hook.
type Received struct {
	EventID int64
	// Existed is true if the delivery repeats an earlier one, so that nothing was stored.
	Existed bool
}

// Receive appends the event of a verified delivery to a stream, unless one has its idempotency key already.
func (hs Hooks) Receive(ctx context.Context, name, streamName string, draft stream.Draft) (Received, error) {
	streamName, drafts, err := stream.CleanAppend(streamName, []stream.Draft{draft})
	if err != nil {
		return Received{}, err
	}
	return write(ctx, hs.s, func(t *tx) (Received, error) {
		earlier, found, err := t.eventByKey(streamName, draft.IdempotencyKey)
		if err != nil || found {
			return Received{EventID: earlier.ID, Existed: true}, err
		}
		id, err := t.appendDraft("hook:"+name, streamName, drafts[0])
		if err != nil {
			return Received{}, err
		}
		return Received{EventID: id}, t.exec(`INSERT INTO hooks (name, received, received_at) VALUES (?1, 1, ?2)
			ON CONFLICT DO UPDATE SET received = received + 1, received_at = ?2`, name, timeArg(t.now))
	})
}

// CountRefusal counts a refused delivery in memory, and wakes the listeners for [TopicUnsavedRefusals].
func (hs Hooks) CountRefusal(ctx context.Context, name, reason string) error {
	hs.refusals.mu.Lock()
	defer hs.refusals.mu.Unlock()
	before, found := hs.refusals.byHook[name]
	if !found {
		stored, err := read(ctx, hs.s, func(v *view) (stream.HookStatus, error) { return v.hookStatus(name) })
		if err != nil {
			return err
		}
		before = stored.Refusals
	}
	hs.refusals.byHook[name] = stream.Refusals{Count: before.Count + 1, Reason: reason, At: now()}
	hs.s.listeners.notify(&Commit{Topics: TopicUnsavedRefusals})
	return nil
}

// SaveRefusals stores the counts of [Hooks.CountRefusal], so that they survive a restart.
func (hs Hooks) SaveRefusals(ctx context.Context) error {
	latest := hs.refusals.snapshot()
	if len(latest) == 0 {
		return nil
	}
	return update(ctx, hs.s, func(t *tx) error {
		t.changes.Topics |= TopicDeliveries
		for name, refusals := range latest {
			err := t.upsertRow("hooks", append(bindRefusals(&refusals), stringColumn("name", &name)),
				`ON CONFLICT DO UPDATE SET (refused, refusal_reason, refused_at) =
				(excluded.refused, excluded.refusal_reason, excluded.refused_at)`)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
