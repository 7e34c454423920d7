package task

// Conflict is a file that git could not merge into a card's branch.
type Conflict struct {
	Path string `json:"path"`
	// With names what was being merged: the base branch, or a parent's id.
	With string `json:"with"`
	// HasMarkers is false if the file's text cannot show the conflict, as when it is binary or one side deleted it.
	HasMarkers bool `json:"has_markers"`
	// Versions identifies the two versions of the file. A choice holds only for the versions that it was made for.
	Versions string `json:"versions"`
	// Keep is the side that a person has chosen, if any.
	Keep Side `json:"keep,omitempty"`
}

// Side is one side of a conflict.
type Side string

// The sides of a conflict. The work of a parent counts as the base's side.
const (
	CardSide Side = "card"
	BaseSide Side = "base"
)
