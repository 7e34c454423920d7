package stream

import (
	"slices"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/text"
)

// maxListLength limits each list in a subscription or a watchdog, such as its streams or its headers.
const maxListLength = 100

const millisPerDay = 24 * 60 * 60 * 1000

// cleanList trims each item and passes it through cleanItem. It returns the results without duplicates.
func cleanList(field string, items []string, cleanItem func(field, item string) (string, error)) ([]string, error) {
	if err := limit.CheckCount(field, len(items), maxListLength); err != nil {
		return nil, err
	}
	var list []string
	for _, item := range items {
		cleaned, err := cleanItem(field, strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(list, cleaned) {
			list = append(list, cleaned)
		}
	}
	return list, nil
}

// checkRange returns an error unless n is from 1 to maxValue.
func checkRange(field string, n, maxValue int64) error {
	if n < 1 || n > maxValue {
		return fault.Field(field, "%s must be from 1 to %s", field, text.Number(int(maxValue)))
	}
	return nil
}

// Milliseconds converts a number that a user gave to a duration. It clamps a number that would overflow
// to one that is still outside every valid range, so that validation rejects it.
func Milliseconds(n int64) time.Duration {
	return time.Duration(min(max(n, -1), 1<<42)) * time.Millisecond
}
