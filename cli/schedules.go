package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/input"
	"andon/internal/task"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) schedulesCommand() *cobra.Command {
	const summary = "List the schedules in config.yaml, or show, run, pause, resume or skip one"
	cmd := newListCommand(a, "schedules", summary, "/schedules", scheduleTable)
	// This reports a mistyped subcommand as an unknown command, and not as an extra argument.
	cmd.Args = cobra.NoArgs
	cmd.AddCommand(
		newCommand("show NAME", "Show a schedule, and how its latest times went", a.showSchedule),
		a.runScheduleCommand(),
		a.scheduleVerbCommand(task.SchedulePause, "Create no cards until the schedule is resumed"),
		a.scheduleVerbCommand(task.ScheduleResume, "End a schedule's pause or halt, or take back a skip"),
		a.scheduleVerbCommand(task.ScheduleSkip, "Skip a schedule's next time"),
	)
	return cmd
}

func schedulePath(name string) string {
	return "/schedules/" + escapeSegment(name)
}

var scheduleTable = listTable[wire.Schedule]{
	header: []string{"NAME", "CRON", "ZONE", "NEXT", "LAST", "CARD", "STATUS", "STATE"},
	row: func(schedule wire.Schedule) []string {
		return []string{
			schedule.Name,
			schedule.Cron,
			schedule.Timezone,
			localTimeOrDash(schedule.NextAt),
			localTimeOrDash(schedule.LastAt),
			orDash(schedule.LastTaskID),
			orDash(schedule.LastStatus),
			string(schedule.State),
		}
	},
	ifEmpty: "config.yaml has no schedules.",
}

func localTimeOrDash(t *wire.Unix) string {
	if t == nil {
		return "-"
	}
	return localTime(*t)
}

// shownOccurrences is how many entries of its history a schedule is shown with.
const shownOccurrences = 20

// shownSchedule is what `schedules show` prints with --json.
type shownSchedule struct {
	wire.Schedule
	History []wire.Occurrence `json:"history"`
}

func (a *app) showSchedule(ctx context.Context, args []string) error {
	path := schedulePath(args[0])
	schedule, err := client.Get[wire.Schedule](ctx, a.client, path)
	if err != nil {
		return err
	}
	history, err := client.Get[wire.Page[wire.Occurrence]](ctx, a.client,
		fmt.Sprint(path, "/history?limit=", shownOccurrences))
	if err != nil {
		return err
	}
	return a.printResult(shownSchedule{schedule, history.Items}, func() {
		a.printLine("%s\n%s (%s)\n", describeSchedule(schedule), schedule.Timing, schedule.Timezone)
		occurrenceTable.print(a, history.Items)
	})
}

var occurrenceTable = listTable[wire.Occurrence]{
	header: []string{"DUE", "RESULT", "CARD", "TOOK", "DETAIL"},
	row: func(o wire.Occurrence) []string {
		result, took := string(o.Result), "-"
		if o.Times > 1 {
			result += " " + text.Count(o.Times, "time")
		}
		if o.DurationMS != nil {
			took = text.RoughDuration(time.Duration(*o.DurationMS) * time.Millisecond)
		}
		return []string{localTime(o.ScheduledFor), result, orDash(o.TaskID), took, text.Truncate(o.Detail, 120)}
	},
	ifEmpty: "It has not been due yet.",
}

func describeSchedule(s wire.Schedule) string {
	description := s.Name + " is " + string(s.State)
	if s.State == task.ScheduleNoProfile {
		description = s.Name + " names a profile that does not exist"
	}
	if s.SkipAt != nil {
		description += "; it skips " + localTime(*s.SkipAt)
	}
	if s.NextAt != nil {
		description += "; its next card is due " + localTime(*s.NextAt)
	}
	return description
}

func (a *app) scheduleVerbCommand(verb task.ScheduleVerb, summary string) *cobra.Command {
	return newCommand(string(verb)+" NAME", summary, func(ctx context.Context, args []string) error {
		schedule, err := client.Post[wire.Schedule](ctx, a.client, schedulePath(args[0])+"/"+string(verb), nil)
		if err != nil {
			return err
		}
		return a.printResult(schedule, func() { a.printLine("%s", describeSchedule(schedule)) })
	})
}

func (a *app) runScheduleCommand() *cobra.Command {
	var repeated *string
	run := func(ctx context.Context, args []string) error {
		var request wire.RunSchedule
		if repeated != nil {
			due, err := a.parseDueTime(ctx, args[0], *repeated)
			if err != nil {
				return err
			}
			request.ScheduledFor = new(wire.Unix(due.Unix()))
		}
		card, err := client.Post[wire.Task](ctx, a.client, schedulePath(args[0])+"/run", request)
		if err != nil {
			return err
		}
		return a.printResult(card, func() { a.printLine("Created %s: %s", card.ID, card.Title) })
	}
	cmd := newCommand("run NAME", "Create a schedule's card now", run)
	cmd.Flags().Func("for", "a past `time` to repeat, such as 2027-03-01T03:00", func(s string) error {
		repeated = &s
		return nil
	})
	return cmd
}

// parseDueTime reads a time that names no zone in the schedule's zone, as its cron line is.
func (a *app) parseDueTime(ctx context.Context, name, s string) (time.Time, error) {
	schedule, err := client.Get[wire.Schedule](ctx, a.client, schedulePath(name))
	if err != nil {
		return time.Time{}, err
	}
	zone, err := time.LoadLocation(schedule.Timezone)
	if err != nil {
		return time.Time{}, err
	}
	return input.Time("--for", s, zone)
}
