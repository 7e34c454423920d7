package task

import (
	"bytes"
	"encoding/json"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Handoff is the result of a card's work, which people and the card's children read.
type Handoff struct {
	Summary string
	// Result defaults to the summary when the card is completed.
	Result string
	// Metadata is a JSON object, or empty.
	Metadata json.RawMessage
}

// clean returns the handoff as it is stored, or an error that names the first invalid field.
func (h Handoff) clean() (Handoff, error) {
	h.Metadata = bytes.TrimSpace(h.Metadata)
	if string(h.Metadata) == "null" {
		h.Metadata = nil
	}
	if len(h.Metadata) > 0 && (h.Metadata[0] != '{' || !json.Valid(h.Metadata)) {
		return Handoff{}, fault.Field("metadata", `metadata must be a JSON object, such as {"rows": 12}`)
	}
	if err := limit.CheckNesting("metadata", h.Metadata); err != nil {
		return Handoff{}, err
	}
	if err := limit.Note.Check("summary", h.Summary); err != nil {
		return Handoff{}, err
	}
	if err := limit.Note.Check("result", h.Result); err != nil {
		return Handoff{}, err
	}
	if err := limit.Note.Check("metadata", string(h.Metadata)); err != nil {
		return Handoff{}, err
	}
	return h, nil
}
