package cli

import (
	"github.com/spf13/cobra"

	"andon/internal/wire"
)

func (a *app) schedulesCommand() *cobra.Command {
	const summary = "List the schedules in config.yaml, with their last and next times"
	return newListCommand(a, "schedules", summary, "/schedules", scheduleTable)
}

var scheduleTable = listTable[wire.Schedule]{
	header: []string{"NAME", "CRON", "ZONE", "NEXT", "LAST", "CARD", "STATUS"},
	row: func(schedule wire.Schedule) []string {
		return []string{
			schedule.Name,
			schedule.Cron,
			schedule.Timezone,
			localTimeOrDash(schedule.NextAt),
			localTimeOrDash(schedule.LastAt),
			orDash(schedule.LastTaskID),
			orDash(schedule.LastStatus),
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
