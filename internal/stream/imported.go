package stream

import (
	"cmp"
	"regexp"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

var invalidKindChars = regexp.MustCompile(`[^` + kindChars + `]+`)

// ImportedKind turns the kind of an event from another board into a valid kind, changing as little as it can.
func ImportedKind(kind string) string {
	if checkKind("kind", kind) == nil {
		return kind
	}
	kind = invalidKindChars.ReplaceAllString(kind, "_")
	return cmp.Or(kind[:min(len(kind), maxKindBytes)], "unknown")
}

// describeImported describes an event from another board. Its payload may lack the fields that Andon gives
// an event of the same kind, so most kinds get a generic description.
func (e Event) describeImported() string {
	d := e.cardDetail()
	if kind := task.EventKind(e.Kind); kind == task.EventAssigned {
		return text.SingleLine(d.Describe(kind))
	}
	label := strings.ReplaceAll(e.Kind, "_", " ")
	if evidence := cmp.Or(d.Error, d.Reason, d.Summary, d.Note, d.Filename); evidence != "" {
		return label + ": " + text.SingleLine(text.Truncate(evidence, 500))
	}
	return label
}
