package store

import (
	"andon/internal/health"
	"andon/internal/task"
)

// Some notices stand in for later items, which then send none: that of a schedule's first failure, and that of the
// first card in an archived chain. Such a notice stays open until those items have ended too.

// waitsForSchedule reports whether a notice has to stay open because a schedule keeps failing, and stores that.
// The first failed card sends the notice for the whole run of failures, so superseding that card clears nothing.
func (t *tx) waitsForSchedule(notice openNotice, archivedFrom string) (bool, error) {
	for _, name := range []string{archivedFrom, notice.schedule} {
		status, known, err := t.knownSchedule(name)
		if err != nil {
			return false, err
		}
		if !known || !health.KeepsFailing(status) {
			continue
		}
		if name == notice.schedule {
			return true, nil
		}
		return true, t.exec(`UPDATE open_notices SET schedule = ? WHERE event = ?`, name, notice.ID)
	}
	if notice.schedule == "" {
		return false, nil
	}
	return false, t.exec(`UPDATE open_notices SET schedule = '' WHERE event = ?`, notice.ID)
}

func (t *tx) touchItemsBehindSchedule(name string, by health.Clearance) error {
	bind := func(id *health.ItemID) []column {
		return []column{stringColumn("type", &id.Type), stringColumn("subject", &id.Subject)}
	}
	ids, err := selectRows(&t.view, bind, `FROM open_notices WHERE schedule = ? AND schedule != ''`, name)
	for _, id := range ids {
		t.touchItem(id.Type, id.Subject, by)
	}
	return err
}

// touchSchedulesWithNotices is for a tick, which follows every reload. A reload changes no row of a schedule.
func (t *tx) touchSchedulesWithNotices() error {
	names, err := queryStrings[string](&t.view, `SELECT subject FROM open_notices WHERE type = ?
		UNION ALL SELECT schedule FROM open_notices WHERE schedule != ''`, health.Schedule)
	for _, name := range names {
		var how string
		if _, known := t.policy.Schedules[name]; !known {
			how = "the schedule was removed"
		}
		t.touchItem(health.Schedule, name, health.ByAndon(how))
	}
	return err
}

// needsNoticeOnResume reports whether a schedule is back in the trouble for which its pause sent an all-clear.
// Its later failures and skips send no notice, so that all-clear would be the last word.
func (v *view) needsNoticeOnResume(s task.ScheduleStatus) (bool, error) {
	tickWillRaise := len(s.MissingProfiles) > 0 && s.NoProfileSince.IsZero()
	if !health.InTrouble(s) || tickWillRaise {
		return false, nil
	}
	return queryBool(v, `SELECT NOT EXISTS (SELECT 1 FROM open_notices
		WHERE (type = ?1 AND subject = ?2) OR (schedule = ?2 AND schedule != ''))`, health.Schedule, s.Name)
}

// holdsUpCardsFurtherDown reports whether cards wait at the end of a chain of archived cards that starts with this one,
// in an item that has no notice of its own.
func (v *view) holdsUpCardsFurtherDown(id task.ID) (bool, error) {
	return queryBool(v, `WITH RECURSIVE chain (seq, id) AS (
			SELECT seq, id FROM tasks WHERE id = ? AND `+isAbandoned+`
			UNION SELECT tasks.seq, tasks.id FROM chain CROSS JOIN links ON parent = chain.seq
				CROSS JOIN tasks ON tasks.seq = child WHERE `+isAbandoned+`)
		SELECT EXISTS (SELECT 1 FROM chain CROSS JOIN abandoned_parents ON task = seq
			WHERE NOT EXISTS (SELECT 1 FROM open_notices WHERE type = ? AND subject = chain.id))`, id, health.Abandoned)
}

// touchArchivedChain touches the item of an archived parent, and those of the archived cards above it that have a
// notice open. It takes the card whose change calls for this.
func (t *tx) touchArchivedChain(parent, changed task.Task, by health.Clearance) error {
	t.touchItem(health.Abandoned, string(parent.ID), by).addCard(changed)
	if parent.OpenParents == 0 {
		return nil
	}
	above, err := queryStrings[string](&t.view, `WITH RECURSIVE chain (seq, id) AS (
			VALUES (?, '')
			UNION SELECT tasks.seq, tasks.id FROM chain CROSS JOIN links ON child = chain.seq
				CROSS JOIN tasks ON tasks.seq = parent WHERE `+isAbandoned+`)
		SELECT id FROM chain CROSS JOIN open_notices ON type = ? AND subject = id`, parent.Seq, health.Abandoned)
	for _, id := range above {
		t.touchItem(health.Abandoned, id, by).addCard(changed)
	}
	return err
}
