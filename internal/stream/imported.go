package stream

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"andon/internal/task"
	"andon/internal/text"
)

// Imported is the stream of what happened to cards before they came to this board.
// It is no news, so no watchdog sees it, and only a filter that names it exactly picks it.
const Imported = "imported"

var notInKind = regexp.MustCompile(`[^A-Za-z0-9._/:-]+`)

// ImportedKind returns the kind that is nearest to one of another board.
func ImportedKind(kind string) string {
	if checkKind("kind", kind) == nil {
		return kind
	}
	kind = notInKind.ReplaceAllString(kind, "_")
	return cmp.Or(kind[:min(len(kind), 200)], "unknown")
}

// describeImported trusts no payload to have the fields that this board gives its kind.
func (e Event) describeImported() string {
	var d task.Detail
	_ = json.Unmarshal(e.Payload, &d) // the kind alone still says something
	if kind := task.EventKind(e.Kind); kind == task.EventAssigned {
		return text.Line(d.Describe(kind))
	}
	words := strings.ReplaceAll(e.Kind, "_", " ")
	if evidence := cmp.Or(d.Error, d.Reason, d.Summary, d.Note, d.Filename); evidence != "" {
		return words + ": " + text.Line(text.Truncate(evidence, 500))
	}
	return words
}
