package store

import (
	"andon/internal/health"
	"andon/internal/task"
)

// isListed reports whether [Store.Attention] would list an item. It reads only the item's own rows.
func (v *view) isListed(id health.ItemID) (bool, error) {
	var rows string
	switch id.Type {
	case health.Cause:
		rows = `incidents WHERE cause = ?1 AND status = 'blocked'`
	case health.Triage:
		rows = `incidents WHERE cause = ?1 AND status = 'triage'
			UNION ALL SELECT 1 FROM tasks WHERE id = ?1 AND status = 'triage' AND cause = ''`
	case health.Review:
		rows = `tasks WHERE id = ?1 AND status = 'review'`
	case health.Abandoned:
		rows = `tasks CROSS JOIN abandoned_parents ON task = seq WHERE id = ?1`
	case health.Stuck:
		rows = `runs WHERE task_id = ?1 AND ` + isStuck
	case health.Profile:
		rows = `guards WHERE profile = ?1 AND halt != ''`
	case health.Subscription:
		rows = `subscriptions WHERE name = ?1 AND halt != ''`
	case health.DeadLetters:
		rows = `subscriptions WHERE name = ?1 AND ` + hasDeadLetters
	case health.Watchdog:
		rows = `watchdogs WHERE name = ?1 AND ` + hasMissedTimers
	case health.Base:
		bases, err := v.cachedBases()
		base, found := bases[task.BaseID(id.Subject)]
		return found && base.NeedsPerson(), err
	case health.Schedule:
		status, known, err := v.knownSchedule(id.Subject)
		return known && health.InTrouble(status), err
	default:
		problem, err := v.serverProblem(id.Type)
		return problem.Evidence != "", err
	}
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM `+rows+`)`, id.Subject)
}

// stillNeedsPerson reports whether what an item was about is now the subject of another one.
// It takes the cards whose change has ended the item.
func (v *view) stillNeedsPerson(ended health.ItemID, cards []task.ID) (bool, error) {
	switch {
	case ended.Type == health.Subscription:
		return v.isListed(health.ItemID{Type: health.DeadLetters, Subject: ended.Subject})
	case ended.Type == health.DeadLetters:
		return v.isListed(health.ItemID{Type: health.Subscription, Subject: ended.Subject})
	case ended.Type == health.Schedule:
		status, known, err := v.knownSchedule(ended.Subject)
		return known && status.Condition() == task.ScheduleStopped, err
	case len(cards) == 0:
		return false, nil
	default:
		return queryBool(v, `SELECT EXISTS (SELECT 1 FROM tasks WHERE id`+inList+` AND (
			status IN ('blocked', 'triage', 'review')
			OR EXISTS (SELECT 1 FROM abandoned_parents WHERE task = seq)
			OR EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND `+isStuck+`)))`, listArg(cards))
	}
}

// knownSchedule reports false if config.yaml has no schedule of that name.
func (v *view) knownSchedule(name string) (status task.ScheduleStatus, known bool, err error) {
	if _, known := v.policy.Schedules[name]; !known {
		return task.ScheduleStatus{}, false, nil
	}
	status, err = v.schedule(name)
	return status, err == nil, err
}
