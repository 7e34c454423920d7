package config

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Time zones are compiled in, because a small container image has none.

	"github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"

	"andon/internal/task"
	"andon/internal/text"
)

func decodeSchedule(key string, node *yaml.Node, home Home) (task.Schedule, error) {
	schedule := task.Schedule{Zone: time.Local}
	var times cron.Schedule
	decode := section(fields{
		"cron": scalar(&times, func(key, line string) (cron.Schedule, error) {
			schedule.Cron = strings.Join(strings.Fields(line), " ")
			return parseCron(key, schedule.Cron)
		}),
		"timezone": scalar(&schedule.Zone, parseZone),
		"card":     cardDecoder{folder: string(home)}.card(&schedule.Card, nil),
	})
	if err := decode(key, node); err != nil {
		return task.Schedule{}, err
	}
	if times == nil || schedule.Card.Title == "" {
		return task.Schedule{}, errorAt(node,
			`%s needs a cron line and a card with a title, such as cron: "0 3 * * *" and card: {title: Back up}`, key)
	}
	schedule.Next = func(after time.Time) time.Time {
		return nextDueTime(times, after.In(schedule.Zone))
	}
	return schedule, nil
}

func parseCron(key, line string) (cron.Schedule, error) {
	if strings.Contains(line, "TZ=") {
		return nil, fmt.Errorf("%s takes no zone: use the key timezone", key)
	}
	lowered := strings.ToLower(line)
	times, err := cron.ParseStandard(lowered)
	if err != nil {
		return nil, fmt.Errorf(`%s %s is not a cron line: %w; `+
			`write minute, hour, day, month and weekday, as in "0 3 * * 1-5" (Sunday is 0)`, key, text.Quote(line), err)
	}
	if every, ok := strings.CutPrefix(lowered, "@every "); ok {
		// The cron library would silently round a shorter interval up to one second.
		interval, err := time.ParseDuration(every)
		if err != nil || interval < time.Second {
			return nil, fmt.Errorf("%s %s must wait at least 1s", key, text.Quote(line))
		}
	}
	if times.Next(time.Now()).IsZero() {
		return nil, fmt.Errorf("%s %s names a day that never comes", key, text.Quote(line))
	}
	return times, nil
}

// parseZone parses the name of a time zone. An empty name means the server's zone.
func parseZone(key, name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	if strings.EqualFold(name, "UTC") {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%s %s is not a time zone: use a name such as UTC or Europe/Lisbon, with its capitals",
			key, text.Quote(name))
	}
	return zone, nil
}
