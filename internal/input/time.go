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

// longest keeps every sum of durations far from overflow.
const longest = 10 * 365 * 24 * time.Hour

var (
	bareNumber   = regexp.MustCompile(`^[0-9]*\.?[0-9]+$`)
	leadingDays  = regexp.MustCompile(`^([0-9]*\.?[0-9]+)d(.*)$`)
	spelledUnits = strings.NewReplacer(" ", "", "min", "m")
)

// Duration reads a positive time span: seconds, or a form such as 30m, 2h, 1d or 1h30m.
func Duration(field, s string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(s))
	if bareNumber.MatchString(rest) {
		rest += "s"
	}
	rest = spelledUnits.Replace(rest)
	var days float64
	if m := leadingDays.FindStringSubmatch(rest); m != nil {
		days, _ = strconv.ParseFloat(m[1], 64) // too many digits give +Inf, which is refused below
		rest = cmp.Or(m[2], "0s")
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 {
		return 0, fault.Field(field, "%s %s is not a duration: use seconds, or a form such as 90s, 30m, 2h or 1d", field, text.Quote(s))
	}
	return Seconds(field, days*24*60*60+d.Seconds())
}

// Age is [Duration] that also takes zero.
func Age(field, s string) (time.Duration, error) {
	if strings.TrimRight(s, "smhd") == "0" {
		return 0, nil
	}
	return Duration(field, s)
}

// Seconds turns a positive number of seconds into a duration.
func Seconds(field string, seconds float64) (time.Duration, error) {
	if seconds >= 0.001 && seconds <= longest.Seconds() {
		return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), nil
	}
	return 0, fault.Field(field, "%s must be above zero: from 1 ms to 10 years", field)
}

// Time reads Unix seconds, or a date and a time. One with no zone is in the zone given.
func Time(field, s string, zone *time.Location) (time.Time, error) {
	if seconds, err := strconv.ParseInt(s, 10, 64); err == nil {
		return UnixTime(field, seconds)
	}
	s = strings.Replace(strings.ToUpper(strings.TrimSpace(s)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, s, zone); err == nil {
			return UnixTime(field, t.Unix())
		}
	}
	return time.Time{}, fault.Field(field, "%s must be a time such as 2027-03-01T04:00, 2027-03-01T04:00:00Z, or Unix seconds", field)
}

// UnixTime catches the usual mistake of giving milliseconds.
func UnixTime(field string, seconds int64) (time.Time, error) {
	if seconds <= 0 || seconds > 1e11 {
		return time.Time{}, fault.Field(field, "%s must be a time in Unix seconds, not %d", field, seconds)
	}
	return time.Unix(seconds, 0), nil
}
