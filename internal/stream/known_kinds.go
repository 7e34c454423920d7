package stream

import (
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/internal/text"
)

// knownKinds has every kind of event on the streams whose kinds Andon chooses. Any other stream may have any kind.
var knownKinds = map[string][]string{
	Board:  slices.Concat(toStrings(task.EventKinds), toStrings(task.Outcomes)),
	System: slices.Concat(toStrings(systemEventKinds), toStrings(task.GuardEvents), toStrings(task.ScheduleEvents)),
}

func toStrings[S ~string](values []S) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

// UnmatchableKinds returns those of the filter's kinds that no event on its streams can ever have.
func (f Filter) UnmatchableKinds() []string {
	var possible []string
	for _, name := range f.Streams {
		kinds, isKnown := knownKinds[name]
		if !isKnown {
			return nil
		}
		possible = append(possible, kinds...)
	}
	canMatch := func(pattern string) bool { return matchesAnyKind(pattern, possible) }
	return slices.DeleteFunc(slices.Clone(f.Kinds), canMatch)
}

func matchesAnyKind(pattern string, kinds []string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return text.MatchesAny([]string{pattern}, kind) })
}

// checkMatchable returns an error about the field if one of the filter's kinds can never match.
func (f Filter) checkMatchable(field string) error {
	unmatchable := f.UnmatchableKinds()
	if len(unmatchable) == 0 {
		return nil
	}
	return fault.Field(field, "%s %s never occurs on %s: %s",
		field, text.Quote(unmatchable[0]), text.JoinOr(f.Streams), suggestKinds(unmatchable[0], f.Streams))
}

// suggestKinds says what to use in place of a pattern that matches nothing on the streams.
func suggestKinds(pattern string, streams []string) string {
	for name, kinds := range knownKinds {
		if matchesAnyKind(pattern, kinds) {
			return "it is on the stream " + name
		}
	}
	var possible, similar []string
	for _, name := range streams {
		possible = append(possible, knownKinds[name]...)
	}
	slices.Sort(possible)
	word := strings.ToLower(strings.TrimSuffix(pattern, "*"))
	for _, kind := range possible {
		if strings.Contains(kind, word) {
			similar = append(similar, kind)
		}
	}
	if len(similar) == 0 {
		return "use " + text.JoinOr(possible)
	}
	return "use " + text.JoinOr(similar)
}

// everyKind is how the pages and the docs show an empty list of kinds, so people also type it to ask for one.
const everyKind = "all"

// CleanNew returns a filter that replaces no other as it is stored, and refuses a kind that could never match.
func (f Filter) CleanNew() (Filter, error) {
	f, err := f.Clean()
	if err != nil {
		return Filter{}, err
	}
	return resolveFilter(f, Filter{})
}

// resolveFilter returns the cleaned filter that a person chose in place of an old one, as it is stored.
// It accepts the old filter as it is, so that the other settings of any stored subscription can be edited.
func resolveFilter(chosen, old Filter) (Filter, error) {
	if chosen.Equal(old) {
		return chosen, nil
	}
	asksForEveryKind := len(chosen.Kinds) == 1 && strings.EqualFold(chosen.Kinds[0], everyKind)
	if asksForEveryKind && !slices.Equal(chosen.Kinds, old.Kinds) {
		chosen.Kinds = nil
	}
	if err := chosen.checkMatchable("kinds"); err != nil {
		return Filter{}, err
	}
	return chosen, nil
}
