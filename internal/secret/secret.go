// Package secret finds the secrets in an environment and masks them in text.
package secret

import (
	"bytes"
	"cmp"
	"slices"
)

// Placeholder replaces each secret.
const Placeholder = "[masked]"

// minLength is the length of the shortest secret. Masking shorter values would hide ordinary words.
const minLength = 8

// Set holds values that must not be shown, longest first.
type Set []string

// NewSet returns the set of those values that are long enough to mask.
func NewSet(values ...string) Set {
	return longestFirst(slices.DeleteFunc(values, func(value string) bool { return len(value) < minLength }))
}

func longestFirst(values []string) Set {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.Compact(values)
}

// Mask replaces every secret in text, even one that has colour codes in the middle of it.
func (s Set) Mask(text string) string {
	masked, _ := s.mask([]byte(text), len(text))
	return string(masked)
}

// mask replaces the secrets that start before end, and also returns the rest of data, which it has not examined.
func (s Set) mask(data []byte, end int) (masked, rest []byte) {
	coloured := bytes.IndexByte(data, escape) >= 0
	at := 0
	for at < end {
		start, length := s.findFirst(data[at:], coloured)
		if length == 0 || at+start >= end {
			return append(masked, data[at:end]...), data[end:]
		}
		masked = append(masked, data[at:at+start]...)
		masked = append(masked, Placeholder...)
		at += start + length
	}
	return masked, data[at:]
}

// findFirst finds the earliest secret in data, preferring the longest. The length is 0 if there is none.
// Text that is not coloured takes a faster search.
func (s Set) findFirst(data []byte, coloured bool) (start, length int) {
	start = len(data)
	for _, value := range s {
		if coloured {
			if i, n := find(data, 0, start, value, whole); n > 0 {
				start, length = i, n
			}
		} else if i := bytes.Index(data[:min(len(data), start+len(value)-1)], []byte(value)); i >= 0 {
			start, length = i, len(value)
		}
	}
	return start, length
}

// partialStart returns the offset of the longest suffix of data that is an incomplete secret, or else len(data).
func (s Set) partialStart(data []byte) int {
	coloured := bytes.IndexByte(data, escape) >= 0
	start := len(data)
	for _, value := range s {
		from := 0
		if !coloured {
			from = max(0, len(data)-len(value)+1)
		}
		if i, n := find(data, from, start, value, partial); n > 0 {
			start = i
		}
	}
	return start
}
