package cli

import (
	"fmt"
	"strings"
	"time"

	"andon/internal/text"
	"andon/internal/wire"
)

// relativeTime formats a time as its distance from now, in the past or in the future.
func relativeTime(t wire.Unix) string {
	return text.Relative(t.Time(), time.Now().Truncate(time.Second))
}

// localTime formats a time as a date and a time of day in the local zone.
func localTime(t wire.Unix) string {
	return t.Time().Format(time.DateTime)
}

func formatMillis(millis int64) string {
	return text.ExactDuration(time.Duration(millis) * time.Millisecond)
}

// orDash formats an optional value for a table, where a dash stands for no value.
func orDash[T any](value *T) string {
	if value == nil {
		return "-"
	}
	return fmt.Sprint(*value)
}

// indent puts two spaces before each line of a text.
func indent(s string) string {
	s = strings.TrimRight(text.Plain(s), "\n")
	return "  " + strings.ReplaceAll(s, "\n", "\n  ")
}
