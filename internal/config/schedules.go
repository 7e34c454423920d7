package config

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // A small image has no zones of its own.

	"go.yaml.in/yaml/v3"

	"andon/internal/crontab"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/text"
)

func decodeSchedule(key string, node *yaml.Node, home Home) (task.Schedule, error) {
	schedule := task.Schedule{Zone: time.Local, AfterFailure: task.SupersedeFailed}
	var line crontab.Line
	decode := section(fields{
		"cron":          scalar(&line, parseCron),
		"timezone":      scalar(&schedule.Zone, parseZone),
		"after_failure": scalar(&schedule.AfterFailure, parseAfterFailure),
		"card":          cardDecoder{folder: string(home)}.card(&schedule.Card, nil),
	})
	if err := decode(key, node); err != nil {
		return task.Schedule{}, err
	}
	if line.Text == "" || schedule.Card.Title == "" {
		return task.Schedule{}, errorAt(node,
			`%s needs a cron line and a card with a title, such as cron: "0 3 * * *" and card: {title: Back up}`, key)
	}
	// A date is longer than its placeholder, and may take a title past the limit.
	if err := schedule.CardFor("", time.Now()).Check(); err != nil {
		return task.Schedule{}, errorAt(nodeAt(node, "card"), "%s.card: %v", key, err)
	}
	schedule.Cron, schedule.Words = line.Text, line.Describe()
	schedule.Next = func(after time.Time) time.Time { return line.Next(after.In(schedule.Zone)) }
	return schedule, nil
}

func parseCron(key, s string) (crontab.Line, error) {
	if strings.Contains(s, "TZ=") {
		return crontab.Line{}, fmt.Errorf("%s takes no zone: use the key timezone", key)
	}
	line, err := crontab.Parse(s)
	if err != nil {
		return crontab.Line{}, fmt.Errorf("%s %s %w", key, text.Quote(s), err)
	}
	return line, nil
}

func parseAfterFailure(key, s string) (task.AfterFailure, error) {
	return limit.OneOf(key, s, []task.AfterFailure{task.SupersedeFailed, task.WaitForFailed})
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
