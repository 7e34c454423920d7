package templates

import (
	"time"

	"andon/internal/task"
)

func describeZone(zone *time.Location) string {
	if zone == time.Local {
		return "in the server's zone"
	}
	return "in " + zone.String()
}

// describeSpending names a profile's coding agent, and says what it has cost today.
// It returns "" for a profile that runs a plain command.
func describeSpending(p task.ProfileStatus) string {
	agent := string(p.Agent)
	switch {
	case agent == "":
		return ""
	case p.CostToday == nil && p.Budget > 0:
		return agent + " · cost unknown, so nothing counts against its " + p.Budget.String() + " a day"
	case p.CostToday == nil:
		return agent + " · cost unknown"
	case p.Budget > 0:
		return agent + " · " + p.CostToday.String() + " of " + p.Budget.String() + " today"
	default:
		return agent + " · " + p.CostToday.String() + " today"
	}
}
