package stream

import (
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// Filter selects events. Each of its patterns is an exact name, or a prefix that ends in *.
type Filter struct {
	Streams []string
	// Kinds may be empty, which selects every kind.
	Kinds []string
}

// AllStreams is the list of stream patterns that selects the whole log.
var AllStreams = []string{"*", System, Imported}

// Matches reports whether the filter selects the events that have this stream and kind.
func (f Filter) Matches(stream, kind string) bool {
	return f.HasStream(stream) && (len(f.Kinds) == 0 || text.MatchesAny(f.Kinds, kind))
}

// HasStream reports whether the filter includes a stream. No prefix matches the system and imported streams.
func (f Filter) HasStream(stream string) bool {
	if stream == System || stream == Imported {
		return slices.Contains(f.Streams, stream)
	}
	return text.MatchesAny(f.Streams, stream)
}

// IsSmallAndExact reports whether the filter names only a few streams and kinds, and has no prefixes.
// Finding its next event then takes only a few index lookups, however many streams and kinds the log has.
func (f Filter) IsSmallAndExact() bool {
	const maxLookups = 8
	isPrefix := func(pattern string) bool { return strings.HasSuffix(pattern, "*") }
	if slices.ContainsFunc(f.Streams, isPrefix) || slices.ContainsFunc(f.Kinds, isPrefix) {
		return false
	}
	return len(f.Streams)*max(1, len(f.Kinds)) <= maxLookups
}

// Equal reports whether two filters have the same patterns in the same order.
func (f Filter) Equal(other Filter) bool {
	return slices.Equal(f.Streams, other.Streams) && slices.Equal(f.Kinds, other.Kinds)
}

// Clean returns the filter as it is stored, or an error that names the first invalid field.
func (f Filter) Clean() (Filter, error) {
	if len(f.Streams) == 0 {
		return Filter{}, fault.Field("streams", "streams must name at least one stream, such as board")
	}
	streams, err := cleanList("streams", f.Streams, cleanStreamPattern)
	if err != nil {
		return Filter{}, err
	}
	kinds, err := cleanList("kinds", f.Kinds, cleanKindPattern)
	if err != nil {
		return Filter{}, err
	}
	return Filter{Streams: streams, Kinds: kinds}, nil
}

func cleanStreamPattern(field, pattern string) (string, error) {
	if pattern == "*" {
		return pattern, nil
	}
	prefix, isPrefix := strings.CutSuffix(pattern, "*")
	name, err := limit.CleanName(field, prefix)
	if err != nil {
		return "", err
	}
	if isPrefix {
		return name + "*", nil
	}
	return name, nil
}

func cleanKindPattern(field, pattern string) (string, error) {
	if pattern == "*" {
		return pattern, nil
	}
	if err := checkKind(field, strings.TrimSuffix(pattern, "*")); err != nil {
		return "", err
	}
	return pattern, nil
}
