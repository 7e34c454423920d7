package task

import (
	"slices"

	"andon/internal/limit"
)

// OutcomeGroup is a word for several outcomes, by which runs are charted and filtered. No outcome has the same name.
type OutcomeGroup string

// The groups. Every run is in exactly one.
const (
	GroupFailed    OutcomeGroup = "failed"    // The run or its check failed, or it has left something to a person.
	GroupCutShort  OutcomeGroup = "cut_short" // The run ended early, through no fault of its card.
	GroupStopped   OutcomeGroup = "stopped"   // A person stopped the run, or its worker blocked the card.
	GroupReview    OutcomeGroup = "review"    // The run asked for a review, or sent the work back.
	GroupSucceeded OutcomeGroup = "succeeded"
	GroupRunning   OutcomeGroup = "running" // The run has no outcome yet.
)

// OutcomeGroups lists every group.
var OutcomeGroups = []OutcomeGroup{GroupFailed, GroupRunning, GroupCutShort, GroupStopped, GroupReview, GroupSucceeded}

// Group returns the outcome's group. An imported outcome that Andon does not know counts as stopped.
func (o Outcome) Group() OutcomeGroup {
	switch {
	case o == "":
		return GroupRunning
	case o == ReviewRequested || o == ChangesRequested:
		return GroupReview
	case o.passesStage():
		return GroupSucceeded
	case o.Charged() || o == Unauthorized || o == RunGaveUp || o == OverBudget:
		return GroupFailed
	case o.Failed():
		return GroupCutShort
	default:
		return GroupStopped
	}
}

// OutcomeFilter is the name of an [Outcome] or of an [OutcomeGroup]. The empty one selects every run.
type OutcomeFilter string

// ParseOutcomeFilter parses the name of an outcome or a group, ignoring letter case. An error names the given field.
func ParseOutcomeFilter(field, s string) (OutcomeFilter, error) {
	var choices []OutcomeFilter
	for _, group := range OutcomeGroups {
		choices = append(choices, OutcomeFilter(group))
	}
	for _, outcome := range Outcomes {
		choices = append(choices, OutcomeFilter(outcome))
	}
	return limit.OneOf(field, s, choices)
}

// Group returns the group that the filter names, if it names one.
func (f OutcomeFilter) Group() (OutcomeGroup, bool) {
	return OutcomeGroup(f), slices.Contains(OutcomeGroups, OutcomeGroup(f))
}

// Selects reports whether a run with this outcome passes the filter.
func (f OutcomeFilter) Selects(o Outcome) bool {
	return f == "" || Outcome(f) == o || OutcomeGroup(f) == o.Group()
}
