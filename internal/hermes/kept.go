package hermes

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"andon/internal/limit"
)

// keepTheRest ends a card's history, in the copy, with an event that holds the values which have no place on the card.
func (b *Board) keepTheRest(ctx context.Context, p part) error {
	for _, column := range p.columns {
		if value := p.raw(column); value != "" && value != "0" && isUnknown("tasks", column) {
			p.keep("settings that mean nothing to Andon, now in the card's `kept` event", column)
		}
	}
	if len(p.kept) == 0 {
		return nil
	}
	columns := slices.Sorted(maps.Keys(p.kept))
	share := max(limit.Body/widestEscape/limit.Size(len(columns)), limit.Line)
	for _, column := range columns {
		if value := p.kept[column]; len(value) > int(share) {
			p.attachWhole(column, value)
			p.kept[column] = cut(value, share)
		}
	}
	payload, err := json.Marshal(struct {
		Note    string            `json:"note"` // what a list of events shows
		Columns map[string]string `json:"columns"`
	}{strings.Join(columns, ", "), p.kept})
	if err != nil {
		return err
	}
	return b.exec(ctx, `INSERT INTO task_events (task_id, kind, payload, created_at) VALUES (?, 'kept', ?, unixepoch())`, p.id, string(payload))
}
