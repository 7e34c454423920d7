package hermes

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"andon/internal/limit"
)

// keptPayload is the payload of a `kept` event.
type keptPayload struct {
	Note    string            `json:"note"` // Note names the columns, and is what a list of events shows.
	Columns map[string]string `json:"columns"`
}

// addKeptEvent preserves the values for which an Andon card has no field. It appends them to the copy
// as a `kept` event, which is then imported like any other.
func (b *Board) addKeptEvent(ctx context.Context, r cardRow) error {
	for _, column := range r.columns {
		if value := r.raw(column); value != "" && value != "0" && isUnknownColumn("tasks", column) {
			r.keepOriginal("settings that mean nothing to Andon, now in the card's `kept` event", column)
		}
	}
	if len(r.kept) == 0 {
		return nil
	}
	columns := slices.Sorted(maps.Keys(r.kept))
	// Each value gets an equal share of the largest payload.
	share := max(limit.Body/maxEscapeGrowth/limit.Size(len(columns)), limit.MaxLineChars)
	for _, column := range columns {
		if value := r.kept[column]; len(value) > int(share) {
			r.attachFullText(column, value)
			r.kept[column] = truncateBytes(value, share)
		}
	}
	payload, err := json.Marshal(keptPayload{Note: strings.Join(columns, ", "), Columns: r.kept})
	if err != nil {
		return err
	}
	return b.exec(ctx, `INSERT INTO task_events (task_id, kind, payload, created_at)
		VALUES (?, 'kept', ?, unixepoch())`, r.cardID, string(payload))
}
