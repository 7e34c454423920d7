package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var units = []struct {
	size time.Duration
	name string
}{
	{day, "d"},
	{time.Hour, "h"},
	{time.Minute, "min"},
	{time.Second, "s"},
	{time.Millisecond, "ms"},
}

// RoughDuration formats a duration in its largest whole unit, as in "18 min".
func RoughDuration(d time.Duration) string {
	for _, u := range units {
		if d >= u.size {
			return fmt.Sprintf("%d %s", d/u.size, u.name)
		}
	}
	return "0 s"
}

// ExactDuration formats a duration to the millisecond, as in "1 h 30 min".
func ExactDuration(d time.Duration) string {
	var parts []string
	for _, u := range units {
		if d >= u.size {
			parts = append(parts, RoughDuration(d))
			d %= u.size
		}
	}
	if parts == nil {
		return RoughDuration(0)
	}
	return strings.Join(parts, " ")
}

// Relative formats a time relative to now, as in "18 min ago" or "in 8 s".
func Relative(t, now time.Time) string {
	d := t.Sub(now)
	switch {
	case d >= time.Second:
		return "in " + RoughDuration(d)
	case d <= -time.Second:
		return RoughDuration(-d) + " ago"
	default:
		return "now"
	}
}

// Number formats a count with thousands separators, as in "1,284".
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}

// Count formats a count with a noun whose plural is regular, as in "1 card" or "3 cards".
func Count(n int, noun string) string {
	return Number(n) + " " + Plural(n, noun, noun+"s")
}

// Plural returns one if n is 1, and otherwise many.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Range formats an inclusive range of ids, as in "7" or "7–12".
func Range(first, last int64) string {
	if first == last {
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("%d–%d", first, last)
}

// Dollars formats an amount of money. Less than a dollar gets more digits where cents would hide a part of it,
// so that small amounts can be compared and added up, and none looks like zero.
func Dollars(amount float64) string {
	fine := fmt.Sprintf("$%.4f", amount)
	switch {
	case amount > 0 && amount < 0.0001:
		return fmt.Sprintf("$%.6f", amount)
	case amount < 1 && !strings.HasSuffix(fine, "00"):
		return fine
	default:
		return fmt.Sprintf("$%.2f", amount)
	}
}

// Bytes formats a size, as in "12 KiB".
func Bytes(n int64) string {
	switch {
	case n >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
	case n >= 1<<10:
		return fmt.Sprintf("%d KiB", n>>10)
	default:
		return Count(int(n), "byte")
	}
}
