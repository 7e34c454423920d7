package crontab

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"andon/internal/text"
)

// field is one of a line's five fields. The library gives its value as one bit for each number.
type field struct {
	first, last int
	name        func(int) string
}

var (
	minutes = field{0, 59, strconv.Itoa}
	hours   = field{0, 23, strconv.Itoa}
	days    = field{1, 31, strconv.Itoa}
	months  = field{1, 12, func(n int) string { return time.Month(n).String() }}
	// The week starts on Monday here, so that a weekend is in one piece.
	weekdays = field{1, 7, func(n int) string { return time.Weekday(n % 7).String() }}
)

// starBit is set by the library in a field that starts with "*".
const starBit = 1 << 63

func (f field) numbers(bits uint64) []int {
	var numbers []int
	for n := f.first; n <= f.last; n++ {
		if bits&(1<<n) != 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func (f field) hasAll(bits uint64) bool {
	return len(f.numbers(bits)) == f.last-f.first+1
}

// step returns the distance between the field's numbers if they divide it evenly from its start, or else zero.
func (f field) step(bits uint64) int {
	numbers := f.numbers(bits)
	step := (f.last - f.first + 1) / len(numbers)
	for i, n := range append(numbers, f.last+1) {
		if n != f.first+i*step {
			return 0
		}
	}
	return step
}

// list names the field's numbers, as in "Monday to Wednesday and Friday".
func (f field) list(bits uint64) string {
	var parts []string
	for numbers := f.numbers(bits); len(numbers) > 0; {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run < 3 {
			parts, numbers = append(parts, f.name(numbers[0])), numbers[1:]
		} else {
			parts, numbers = append(parts, f.name(numbers[0])+" to "+f.name(numbers[run-1])), numbers[run:]
		}
	}
	return text.JoinAnd(parts)
}

// Describe says in words when the line is due, as in "At 03:00, Monday to Friday".
func (l Line) Describe() string {
	fields, ok := l.times.(*cron.SpecSchedule)
	if !ok {
		interval, _ := l.times.(cron.ConstantDelaySchedule)
		return "Every " + text.ExactDuration(interval.Delay)
	}
	parts := []string{describeTimes(fields), describeDays(fields)}
	if parts[1] == "" && !hours.hasAll(fields.Hour) {
		parts[1] = "every day"
	}
	if !months.hasAll(fields.Month) {
		parts = append(parts, "only "+months.list(fields.Month))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// maxListedTimes is how many times of day are written out one by one.
const maxListedTimes = 4

func describeTimes(fields *cron.SpecSchedule) string {
	var times []string
	for _, hour := range hours.numbers(fields.Hour) {
		for _, minute := range minutes.numbers(fields.Minute) {
			times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
		}
	}
	if len(times) <= maxListedTimes {
		return "At " + text.JoinAnd(times)
	}

	var inHour string
	switch step := minutes.step(fields.Minute); step {
	case 0:
		inHour = "Every hour at minute " + minutes.list(fields.Minute)
	case 1:
		inHour = "Every minute"
	case 60:
		inHour = "Every hour"
	default:
		inHour = fmt.Sprintf("Every %d minutes", step)
	}
	named := hours.numbers(fields.Hour)
	inNamedHours := "At minute " + minutes.list(fields.Minute) + " of hour " + hours.list(fields.Hour)
	switch step := hours.step(fields.Hour); {
	case step == 1:
		return inHour
	case minutes.step(fields.Minute) == 0 && (step == 0 || len(times) > len(named)):
		return inNamedHours
	case named[len(named)-1]-named[0] == len(named)-1:
		return inHour + " from " + times[0] + " to " + times[len(times)-1]
	case step > 0 && len(times) == len(named):
		return fmt.Sprintf("Every %d hours from %s", step, times[0])
	case step > 0:
		return fmt.Sprintf("%s for an hour, every %d hours from %s", inHour, step, times[0])
	default:
		return inNamedHours
	}
}

// describeDays returns "" for a line that is due on every day of its months. As in cron, either of the two fields
// for days is enough, unless one of them starts with "*".
func describeDays(fields *cron.SpecSchedule) string {
	week := fields.Dow | (fields.Dow&1)<<7 // Sunday is both 0 and 7.
	anyDay, anyWeekday := days.hasAll(fields.Dom), weekdays.hasAll(week)
	needsBoth := (fields.Dom|fields.Dow)&starBit != 0
	ofMonth := "on day " + days.list(fields.Dom) + " of the month"
	switch {
	case anyDay && anyWeekday, !needsBoth && (anyDay || anyWeekday):
		return ""
	case anyDay:
		return weekdays.list(week)
	case anyWeekday:
		return ofMonth
	case needsBoth:
		return ofMonth + ", but only on " + weekdays.list(week)
	default:
		return ofMonth + ", and also on " + weekdays.list(week)
	}
}
