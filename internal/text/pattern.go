package text

import (
	"slices"
	"strings"
)

// MatchesAny reports whether a name matches one of the patterns. Each is an exact name, or a prefix that ends in *.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return name == pattern || (isPrefix && strings.HasPrefix(name, prefix))
	})
}
