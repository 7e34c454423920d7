package health

import (
	"andon/internal/task"
	"andon/internal/text"
)

// ScheduleItem returns the attention item for a schedule whose condition needs attention.
func ScheduleItem(s task.ScheduleStatus) Item {
	item := Item{Type: Schedule, Key: s.Name, Name: s.Name, Count: 1, Schedule: &s}
	if s.LastCard.ID != "" {
		item.Cards = []task.Ref{s.LastCard}
	}
	var trouble string
	switch s.Condition() {
	case task.ScheduleHalted:
		trouble = "is halted"
		item.Explanation = "its agents failed " + task.DescribeFailures(task.MaxAgentFailures) +
			", so it creates no card until you resume it"
		item.Evidence, item.Since, item.Fix = s.Failure(), s.HaltedAt, "andon schedules resume "+s.Name
	case task.ScheduleNoProfile:
		trouble = "names a profile that does not exist"
		item.Explanation = "its cards cannot run, as config.yaml has no profile named " +
			text.JoinOr(s.MissingProfiles)
		item.Since, item.Fix = s.NoProfileSince, "andon reload  # after fixing config.yaml"
	case task.ScheduleStalled:
		trouble = "is skipping its times"
		item.Explanation = "its card " + string(s.LastCard.ID) +
			" is over an hour old and unfinished, and it creates no other until that one is done or archived"
		item.Since, item.Fix = s.StalledAt, "andon show "+string(s.LastCard.ID)+"  # then help it on, or archive it"
	default:
		trouble = "failed " + task.DescribeFailures(s.Failures)
		item.Explanation = "it " + trouble + ", and stays red until one of its cards succeeds"
		item.Evidence, item.Since, item.Fix = s.Failure(), s.FailingSince, "andon schedules run "+s.Name
		if s.HasUnfinishedCard() {
			item.Explanation += ". The next one is on its way"
			item.Fix = "andon wait " + string(s.LastCard.ID)
		}
	}
	item.Title = "The schedule " + s.Name + " " + trouble
	return item
}
