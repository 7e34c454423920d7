package config

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // A small image has no zones of its own.

	"go.yaml.in/yaml/v4"

	"andon/internal/crontab"
	"andon/internal/task"
	"andon/internal/text"
)

func scheduleSection(schedule *task.Schedule, home Home) decoder {
	*schedule = task.Schedule{Zone: time.Local, AfterFailure: task.SupersedeFailed}
	var line crontab.Line
	return section(fields{
		"cron": scalar(&line, parseCron).typed("string").
			doc(`When the card is due, in quotes: "0 3 * * 1-5", "@daily" or "@every 90m".`),
		"timezone": scalar(&schedule.Zone, parseZone).typed("string").
			doc("UTC, or a zone such as America/New_York. By default, the server's time zone."),
		"after_failure": oneOf(&schedule.AfterFailure, task.SupersedeFailed, task.WaitForFailed).
			doc("If the last card has given up, supersede archives it and creates the next, and wait creates none."),
		"card": cardDecoder{folder: string(home)}.card(&schedule.Card, nil).requires("title").
			doc("The card to create. Its title may hold {date} and {time}."),
	}).requires("cron", "card").then(func(key string, node *yaml.Node) error {
		if line.Text == "" || schedule.Card.Title == "" {
			return errorAt(node, "%s needs a cron line and a card with a title, "+
				`such as cron: "0 3 * * *" and card: {title: Back up}`, key)
		}
		// A date is longer than its placeholder, and may take a title past the limit.
		if err := schedule.CardFor("", time.Now()).Check(); err != nil {
			return errorAt(nodeAt(node, "card"), "%s.card: %v", key, err)
		}
		schedule.Cron, schedule.Words = line.Text, line.Describe()
		schedule.Next = func(after time.Time) time.Time { return line.Next(after.In(schedule.Zone)) }
		return nil
	})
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
