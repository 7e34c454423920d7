package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func scheduleFile(cron, zone string) string {
	return fmt.Sprintf("schedules:\n  job:\n    cron: %s\n    timezone: %s\n    card: {title: A card}\n", cron, zone)
}

func TestScheduleDueTimesAcrossClockChanges(t *testing.T) {
	// The times in from and want are in UTC.
	tests := []struct{ cron, zone, from, want string }{
		{"30 2 * * *", "Europe/Berlin", "2027-03-27 00:00", "03-27 01:30, 03-28 01:30, 03-29 00:30"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-30 00:00", "10-30 00:30, 10-31 01:30, 11-01 01:30"},
		{"30 2 * * *", "America/New_York", "2027-03-13 00:00", "03-13 07:30, 03-14 07:30, 03-15 06:30"},
		{"30 1 * * *", "America/New_York", "2027-11-06 00:00", "11-06 05:30, 11-07 05:30, 11-08 06:30"},
		// This case starts within the hour that is repeated.
		{"30 1 * * *", "America/New_York", "2027-11-07 06:10", "11-08 06:30"},
		{"30 2 * * *", "Australia/Sydney", "2027-10-01 00:00", "10-01 16:30, 10-02 16:30, 10-03 15:30"},
		// Havana skips midnight itself.
		{"@daily", "America/Havana", "2027-03-13 00:00", "03-13 05:00, 03-14 05:00, 03-15 04:00"},
		{"30 2,3 * * *", "Europe/Berlin", "2027-03-28 00:00", "03-28 01:30, 03-29 00:30"},
		{"30 * * * *", "Europe/Berlin", "2027-10-31 00:00", "10-31 00:30, 10-31 01:30, 10-31 02:30"},
		{"30 * * * *", "America/New_York", "2027-03-14 06:00", "03-14 06:30, 03-14 07:30, 03-14 08:30"},
		{"0  9 * *  MON-Fri", "Asia/Kolkata", "2027-01-01 00:00", "01-01 03:30, 01-04 03:30"},
		{"@every 90m", "utc", "2027-01-01 00:00", "01-01 01:30, 01-01 03:00"},
	}
	for _, test := range tests {
		schedule := mustParse(t, scheduleFile(`"`+test.cron+`"`, test.zone)).Policy.Schedules["job"]
		due, err := time.Parse("2006-01-02 15:04", test.from)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Split(test.want, ", ")
		var got []string
		for range want {
			due = schedule.Next(due)
			got = append(got, due.UTC().Format("01-02 15:04"))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s in %s is due at %q, want %q", test.cron, test.zone, got, want)
		}
	}
}

func TestScheduleDefaultsToLocalZone(t *testing.T) {
	for _, zone := range []string{"", `""`} {
		schedule := mustParse(t, scheduleFile("0 3 * * *", zone)).Policy.Schedules["job"]
		if schedule.Zone != time.Local {
			t.Errorf("timezone: %s gives %v", zone, schedule.Zone)
		}
	}
}

func TestScheduleErrorsSayWhatToFix(t *testing.T) {
	tests := []struct{ file, want string }{
		{
			scheduleFile("0 3 * *", "UTC"),
			`line 3: schedules.job.cron "0 3 * *" is not a cron line: expected exactly 5 fields`,
		},
		{scheduleFile("0 25 * * *", "UTC"), "above maximum (23)"},
		{scheduleFile("0 3 * * 8", "UTC"), "above maximum (7)"},
		{
			scheduleFile("0 3 * * 7", "UTC") + "    after_failure: stop",
			`line 6: schedules.job.after_failure "stop"`,
		},
		{scheduleFile("0 3 30 2 *", "UTC"), "a day that never comes"},
		{scheduleFile("TZ=UTC 0 3 * * *", "UTC"), "use the key timezone"},
		{scheduleFile(`"@every -5m"`, "UTC"), "at least 1s"},
		{scheduleFile(`""`, "UTC"), "line 3: schedules.job.cron"},
		{scheduleFile("*/5 * * * *", "UTC"), "line 3: a cron line that starts with * or @ needs quotes"},
		{scheduleFile("@daily", "UTC"), "line 3: a cron line that starts with * or @ needs quotes"},
		{
			scheduleFile("0 3 * * *", "Mars/Olympus"),
			`line 4: schedules.job.timezone "Mars/Olympus" is not a time zone`,
		},
		{"schedules: {job: {cron: 0 3 * * *}}", "needs a cron line and a card with a title"},
		{"schedules: {job: {card: {title: x}}}", "needs a cron line"},
		{
			"schedules:\n job:\n  card:\n   tenant: a\n   assignee: a b\n   title: x",
			`line 5: schedules.job.card.assignee: assignee "a b" is not a name`,
		},
		{"schedules: {job: {card: {scheduled_at: 1}}}", `unknown key "schedules.job.card.scheduled_at"`},
		{"schedules: {job: {card: {title: x, b: y}}}", `unknown key "schedules.job.card.b"`},
	}
	for _, test := range tests {
		wantParseError(t, test.file, test.want)
	}
}

func TestValidFileMayMentionAnUnquotedCronLine(t *testing.T) {
	mustParse(t, "schedules:\n  job:\n    cron: 0 3 * * *\n    card: {title: A card, body: 'echo cron: @daily'}\n")
}
