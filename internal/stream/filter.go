package stream

import (
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/limit"
)

// Filter picks events. Each stream and kind is exact, or a prefix that ends in *.
type Filter struct {
	Streams []string
	Kinds   []string // none: all
}

// EveryStream picks the whole log.
var EveryStream = []string{"*", System, Imported}

// Matches reports whether the filter picks events of a kind on a stream.
func (f Filter) Matches(stream, kind string) bool {
	return f.HasStream(stream) && (len(f.Kinds) == 0 || matchesAny(f.Kinds, kind))
}

// HasStream reports whether the filter looks at a stream. The system and imported streams must be named exactly.
func (f Filter) HasStream(stream string) bool {
	if stream == System || stream == Imported {
		return slices.Contains(f.Streams, stream)
	}
	return matchesAny(f.Streams, stream)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, open := strings.CutSuffix(pattern, "*")
		return name == pattern || (open && strings.HasPrefix(name, prefix))
	})
}

// Narrow reports whether the filter names only a few streams and kinds, each exactly,
// so that finding its next event takes a few look-ups however many names the log has.
func (f Filter) Narrow() bool {
	const few = 8
	open := func(pattern string) bool { return strings.HasSuffix(pattern, "*") }
	return len(f.Streams)*max(1, len(f.Kinds)) <= few && !slices.ContainsFunc(f.Streams, open) && !slices.ContainsFunc(f.Kinds, open)
}

// Equal reports whether two filters are written alike.
func (f Filter) Equal(other Filter) bool {
	return slices.Equal(f.Streams, other.Streams) && slices.Equal(f.Kinds, other.Kinds)
}

const longestList = 100 // streams, kinds, headers or error names of one subscription

// Clean returns the filter as it is stored, or refuses it.
func (f Filter) Clean() (cleaned Filter, err error) {
	if len(f.Streams) == 0 {
		return f, fault.Field("streams", "streams must name at least one stream, such as board")
	}
	cleaned.Streams, err = cleanList("streams", f.Streams, func(pattern string) (string, error) {
		if pattern == "*" {
			return pattern, nil
		}
		prefix := strings.TrimSuffix(pattern, "*")
		name, err := limit.Name("streams", prefix)
		return name + pattern[len(prefix):], err
	})
	if err != nil {
		return f, err
	}
	cleaned.Kinds, err = cleanList("kinds", f.Kinds, func(pattern string) (string, error) {
		if pattern == "*" {
			return pattern, nil
		}
		return pattern, checkKind("kinds", strings.TrimSuffix(pattern, "*"))
	})
	return cleaned, err
}

// cleanList checks each item, and drops repeats.
func cleanList(field string, items []string, clean func(string) (string, error)) (list []string, err error) {
	if len(items) > longestList {
		return nil, fault.Field(field, "%s has %d items, and the limit is %d", field, len(items), longestList)
	}
	for _, item := range items {
		if item, err = clean(strings.TrimSpace(item)); err != nil {
			return nil, err
		}
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list, nil
}
