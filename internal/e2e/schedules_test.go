package e2e

import (
	"strings"
	"testing"

	"andon/internal/task"
	"andon/internal/wire"
)

func TestAReloadStartsAScheduleAndABadLineChangesNothing(t *testing.T) {
	s := startServer(t, fastConfig)
	write := func(cron string) {
		schedule := "schedules:\n  job:\n    cron: '" + cron + "'\n" +
			"    card: {title: Tick, assignee: shell, body: 'echo $ANDON_TASK >> ~/cards; " +
			shellWaitFor("go") + "'}\n"
		s.writeConfig(fastConfig + schedule)
	}
	write("@every 1s")
	s.andon("reload")
	first := s.waitForLine("cards")
	write("61 * * * *")
	s.wantRefused(`line 11: schedules.job.cron "61 * * * *" is not a cron line`, "reload")

	eventually(t, "a time is skipped", func() bool {
		return strings.Contains(s.andon("events", "--stream", "system"), "schedule/skipped")
	})
	if cards := andonJSON[[]wire.Task](s, "list"); len(cards) != 1 {
		t.Fatalf("there are %d cards", len(cards))
	}
	wantContains(t, s.andon("schedules"), "@every 1s", first)
	wantContains(t, s.getPage("/schedules"), `id="schedule-job"`, first)
	s.touch("go")
	s.waitForCard(first, task.Done, task.Completed)
	eventually(t, "it makes the next card", func() bool { return s.waitForLine("cards") != first })
}
