package crontab

import (
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func mustParse(t *testing.T, s string) Line {
	t.Helper()
	line, err := Parse(s)
	if err != nil {
		t.Fatalf("%s %v", s, err)
	}
	return line
}

// clock is what a wall clock and a calendar show.
type clock struct {
	minute, hour, day int
	month             time.Month
	weekday           time.Weekday
}

func clockOf(t time.Time) clock {
	_, month, day := t.Date()
	hour, minute, _ := t.Clock()
	return clock{minute, hour, day, month, t.Weekday()}
}

// meanings says by other means than a parser what some lines mean.
var meanings = map[string]func(clock) bool{
	"0 0 * * *":       func(c clock) bool { return c.minute == 0 && c.hour == 0 },
	"30 2 * * *":      func(c clock) bool { return c.minute == 30 && c.hour == 2 },
	"30 23 * * 6":     func(c clock) bool { return c.minute == 30 && c.hour == 23 && c.weekday == time.Saturday },
	"0 3 * * 7":       func(c clock) bool { return c.minute == 0 && c.hour == 3 && c.weekday == time.Sunday },
	"0 0 * * 5-7":     func(c clock) bool { return c.minute == 0 && c.hour == 0 && (c.weekday == 0 || c.weekday >= 5) },
	"10,45 1-3 * * *": func(c clock) bool { return (c.minute == 10 || c.minute == 45) && c.hour >= 1 && c.hour <= 3 },
	"0,30 2 * * *":    func(c clock) bool { return c.minute%30 == 0 && c.hour == 2 },
	"0 0 13 * fri":    func(c clock) bool { return c.minute == 0 && c.hour == 0 && (c.day == 13 || c.weekday == 5) },
	"0 0 */2 * mon":   func(c clock) bool { return c.minute == 0 && c.hour == 0 && c.day%2 == 1 && c.weekday == 1 },
	"5 0 31 * *":      func(c clock) bool { return c.minute == 5 && c.hour == 0 && c.day == 31 },
	"15 * * * *":      func(c clock) bool { return c.minute == 15 },
	"*/20 * * 3,9-10 sun": func(c clock) bool {
		return c.minute%20 == 0 && c.weekday == time.Sunday && (c.month == 3 || c.month == 9 || c.month == 10)
	},
}

// minuteOfZone is a real minute, with what the clock shows and the times that it has just skipped.
type minuteOfZone struct {
	at    time.Time
	shows clock
	// standsFor is the skipped time that is as far from the change of the clocks as this one, or else shows.
	standsFor clock
	// twin is the other minute at which the clock shows the same, if there is one.
	twin time.Time
}

func minutesOfYear(zone *time.Location) []minuteOfZone {
	var year []minuteOfZone
	for at := time.Date(2027, 1, 1, 12, 0, 0, 0, zone); at.Year() == 2027; at = at.Add(time.Minute) {
		m := minuteOfZone{at: at, shows: clockOf(at), standsFor: clockOf(at)}
		_, offset := at.Zone()
		_, earlierOffset := at.Add(-3 * time.Hour).Zone()
		start, _ := at.ZoneBounds()
		switch change := time.Duration(offset-earlierOffset) * time.Second; {
		case at.Sub(start) < change:
			m.standsFor = clockOf(at.In(time.FixedZone("", earlierOffset)))
		case at.Sub(start) < -change:
			m.twin = at.Add(change)
			year[len(year)+int(change/time.Minute)].twin = at
		}
		year = append(year, m)
	}
	return year
}

func TestDueTimesAreThoseThatCheckingEveryMinuteOfAYearFinds(t *testing.T) {
	// Havana and Santiago change their clocks at midnight, Lord Howe by half an hour, and Troll by two hours.
	for _, name := range []string{
		"UTC", "Europe/Berlin", "America/New_York", "America/Havana", "America/Santiago", "Australia/Lord_Howe",
		"Antarctica/Troll",
	} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		year := minutesOfYear(zone)
		for text, means := range meanings {
			line := mustParse(t, text)
			due := map[int64]bool{}
			last := year[len(year)-1].at
			for at := line.Next(year[0].at.Add(-time.Second)); !at.After(last); at = line.Next(at) {
				due[at.Unix()] = true
			}
			everyHour := strings.Fields(text)[1] == "*"
			wrong := slices.IndexFunc(year, func(m minuteOfZone) bool {
				switch isDue := due[m.at.Unix()]; {
				case everyHour:
					return isDue != means(m.shows)
				case !m.twin.IsZero() && means(m.shows):
					return isDue == due[m.twin.Unix()]
				default:
					return isDue != (means(m.shows) || means(m.standsFor))
				}
			})
			if wrong >= 0 {
				at := year[wrong].at
				t.Errorf("%q in %s: due is %t at %v", text, name, due[at.Unix()], at)
			}
		}
	}
}

func TestAnHourlyLineGetsThroughTheEndOfEachLeapYear(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Lisbon")
	if err != nil {
		t.Fatal(err)
	}
	// Go computes a zone's rules from some year on, which depends on where the zone was read from.
	for year := 2028; year < 2060; year += 4 {
		at := time.Date(year, 12, 30, 12, 30, 0, 0, zone)
		for range 72 {
			next := mustParse(t, "30 * * * *").Next(at)
			if next.Sub(at) != time.Hour {
				t.Fatalf("after %v it is due at %v", at, next)
			}
			at = next
		}
	}
}

func TestALineInWords(t *testing.T) {
	for text, want := range map[string]string{
		"0 3 * * 1-5":          "At 03:00, Monday to Friday",
		"@daily":               "At 00:00, every day",
		"@hourly":              "Every hour",
		"@every 90m":           "Every 1 h 30 min",
		"* * * * *":            "Every minute",
		"*/60 * * * *":         "Every hour",
		"*/15 9-17 * * *":      "Every 15 minutes from 09:00 to 17:45, every day",
		"*/7 * * * 6,7":        "Every hour at minute 0, 7, 14, 21, 28, 35, 42, 49 and 56, Saturday and Sunday",
		"30 */2 * * *":         "Every 2 hours from 00:30, every day",
		"0,30 6,18 * * SUN":    "At 06:00, 06:30, 18:00 and 18:30, Sunday",
		"5,35 1,4-6 * * *":     "At minute 5 and 35 of hour 1 and 4 to 6, every day",
		"0 0 1,15 jan,jul *":   "At 00:00, on day 1 and 15 of the month, only January and July",
		"0 0 13 * 5":           "At 00:00, on day 13 of the month, and also on Friday",
		"0 0 */10 * 1":         "At 00:00, on day 1, 11, 21 and 31 of the month, but only on Monday",
		"0 0 1-31 * 1":         "At 00:00, every day",
		"0 12 * 6-8 mon-wed,5": "At 12:00, Monday to Wednesday and Friday, only June to August",
		"0-10 3 * * *":         "At minute 0 to 10 of hour 3, every day",
		"*/10 */2 * * *":       "Every 10 minutes for an hour, every 2 hours from 00:00, every day",
	} {
		if got := mustParse(t, text).Describe(); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestALineWithAnEmptyFieldOrAnUnknownNameIsRefused(t *testing.T) {
	for _, text := range []string{", 3 * * *", "0 , * * *", "0 3 , * 1", "0 3 1 * ,", "@reboot", "@manual", "@every"} {
		if line, err := Parse(text); err == nil {
			t.Errorf("%q is taken to mean %q", text, line.Describe())
		}
	}
}
