package config

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // a small image has no zones of its own

	"andon/internal/cardspec"
	"andon/internal/task"
	"andon/internal/text"

	"github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"
)

func schedulesSection(p *task.Policy, home Home) decoder {
	return named(&p.Schedules, func(key string, n *yaml.Node) (task.Schedule, error) {
		s := task.Schedule{Zone: time.Local}
		var times cron.Schedule
		err := section(fields{
			"cron": parsed(&times, func(key, line string) (cron.Schedule, error) {
				s.Cron = strings.Join(strings.Fields(line), " ")
				return parseCron(key, s.Cron)
			}),
			"timezone": parsed(&s.Zone, parseZone),
			"card":     cardSection(&s.Card, home),
		})(key, n)
		if err == nil && (times == nil || s.Card.Title == "") {
			err = at(n, `%s needs a cron line and a card with a title, such as cron: "0 3 * * *" and card: {title: Back up}`, key)
		}
		s.Next = func(after time.Time) time.Time { return next(times, after.In(s.Zone)) }
		return s, err
	})
}

func parseCron(key, line string) (cron.Schedule, error) {
	if strings.Contains(line, "TZ=") {
		return nil, fmt.Errorf("%s takes no zone: use the key timezone", key)
	}
	times, err := cron.ParseStandard(strings.ToLower(line))
	if err != nil {
		return nil, fmt.Errorf(`%s %s is not a cron line: %w; write minute, hour, day, month and weekday, as in "0 3 * * 1-5" (Sunday is 0)`, key, text.Quote(line), err)
	}
	if every, ok := strings.CutPrefix(strings.ToLower(line), "@every "); ok {
		if gap, _ := time.ParseDuration(every); gap < time.Second { // the library would make it one second
			return nil, fmt.Errorf("%s %s must wait at least 1s", key, text.Quote(line))
		}
	}
	if times.Next(time.Now()).IsZero() {
		return nil, fmt.Errorf("%s %s names a day that never comes", key, text.Quote(line))
	}
	return times, nil
}

func parseZone(key, name string) (*time.Location, error) {
	if strings.EqualFold(name, "UTC") {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(cmp.Or(name, "Local")) // the library takes "" for UTC
	if err != nil {
		return nil, fmt.Errorf("%s %s is not a time zone: use a name such as UTC or Europe/Lisbon, with its capitals", key, text.Quote(name))
	}
	return zone, nil
}

const everyHour = 1<<24 - 1

// next runs a job that names its hours once on the night that the clocks change.
// The library alone would skip 02:30 in spring, and run it twice in autumn.
func next(times cron.Schedule, after time.Time) time.Time {
	if spec, ok := times.(*cron.SpecSchedule); !ok || spec.Hour&everyHour == everyHour {
		return times.Next(after)
	}
	for wall := times.Next(sameClock(after, time.UTC)); !wall.IsZero(); wall = times.Next(wall) {
		if due := sameClock(wall, after.Location()); due.After(after) {
			return due
		}
	}
	return time.Time{}
}

// sameClock is the moment at which the clocks of a zone show what those of t's do.
// For a time that they skip, it is as long after the change as that time would have been.
func sameClock(t time.Time, zone *time.Location) time.Time {
	moved := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	_, from := t.Zone()
	_, to := moved.Zone()
	early := t.Unix() + int64(from) - (moved.Unix() + int64(to))
	return moved.Add(time.Duration(max(0, early)) * time.Second)
}

// cardSection reads the settings of a schedule's card.
func cardSection(card *task.Settings, home Home) decoder {
	known := fields{}
	for _, setting := range cardspec.Settings {
		for _, key := range setting.YAMLKeys() {
			known[key] = cardSetting(setting, card, home)
		}
	}
	return func(key string, n *yaml.Node) error {
		if err := section(known)(key, n); err != nil {
			return err
		}
		if _, err := card.Clean(); err != nil {
			return at(n, "%s: %v", key, err)
		}
		return nil
	}
}

func cardSetting(setting cardspec.Setting, card *task.Settings, home Home) decoder {
	return func(key string, n *yaml.Node) error {
		value, err := scalar(key, n)
		if err != nil {
			return err
		}
		typed := cardspec.Typed{Text: value, Field: key, Folder: string(home)}
		if err := setting.Parse(card, typed); err != nil {
			return at(n, "%v", err)
		}
		// The card is checked after each key, so that an error has that key's line. Its title may be yet to come.
		soFar := *card
		soFar.Title = cmp.Or(soFar.Title, "untitled")
		if _, err := soFar.Clean(); err != nil {
			return at(n, "%s: %v", key, err)
		}
		return nil
	}
}
