package stream

import (
	"cmp"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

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
