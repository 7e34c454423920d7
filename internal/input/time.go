package input

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"andon/internal/fault"
	"andon/internal/text"
)

// maxDuration is small enough that no sum of durations can overflow.
const maxDuration = 10 * 365 * 24 * time.Hour

var (
	bareNumber  = regexp.MustCompile(`^[0-9]*\.?[0-9]+$`)
	leadingDays = regexp.MustCompile(`^([0-9]*\.?[0-9]+)d(.*)$`)
	// unitReplacer rewrites "1 h 30 min", which is how Andon displays a duration, as "1h30m".
	unitReplacer = strings.NewReplacer(" ", "", "min", "m")
)

// Duration parses a positive duration, which is a number of seconds, or a form such as 30m, 2h, 1d or 1h30m.
func Duration(field, s string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(s))
	if bareNumber.MatchString(rest) {
		rest += "s"
	}
	rest = unitReplacer.Replace(rest)

	// The time package has no unit for days, so those are parsed here.
	var days float64
	if m := leadingDays.FindStringSubmatch(rest); m != nil {
		days, _ = strconv.ParseFloat(m[1], 64) // An overflow gives +Inf, which Seconds rejects.
		rest = cmp.Or(m[2], "0s")
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 {
		return 0, fault.Field(field,
			"%s %s is not a duration: use seconds, or a form such as 90s, 30m, 2h or 1d", field, text.Quote(s))
	}
	return Seconds(field, days*24*60*60+d.Seconds())
}

// DurationOrZero is like [Duration], but also accepts zero.
func DurationOrZero(field, s string) (time.Duration, error) {
	if strings.TrimRight(s, "smhd") == "0" {
		return 0, nil
	}
	return Duration(field, s)
}

// Seconds converts a number of seconds to a duration, which must be from 1 ms to 10 years.
func Seconds(field string, seconds float64) (time.Duration, error) {
	if seconds >= 0.001 && seconds <= maxDuration.Seconds() {
		return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), nil
	}
	return 0, fault.Field(field, "%s must be above zero: from 1 ms to 10 years", field)
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00",
	"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly,
}

// Time parses Unix seconds, or a date with an optional time. A value that names no zone is in the given one.
func Time(field, s string, zone *time.Location) (time.Time, error) {
	if seconds, err := strconv.ParseInt(s, 10, 64); err == nil {
		return UnixTime(field, seconds)
	}
	s = strings.Replace(strings.ToUpper(strings.TrimSpace(s)), " ", "T", 1)
	for _, layout := range timeLayouts {
		if t, err := time.ParseInLocation(layout, s, zone); err == nil {
			return UnixTime(field, t.Unix())
		}
	}
	return time.Time{}, fault.Field(field,
		"%s must be a time such as 2027-03-01T04:00, 2027-03-01T04:00:00Z, or Unix seconds", field)
}

// UnixTime converts Unix seconds to a time. Its upper limit catches the common mistake of giving milliseconds.
func UnixTime(field string, seconds int64) (time.Time, error) {
	if seconds <= 0 || seconds > 1e11 {
		return time.Time{}, fault.Field(field, "%s must be a time in Unix seconds, not %d", field, seconds)
	}
	return time.Unix(seconds, 0), nil
}
