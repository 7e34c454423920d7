package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"andon/internal/access"
	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// The table open_notices has the latest notice of each item that has not cleared. A change that may end an item only
// touches it, in memory. The touched items are looked up when the operation is over, so an item that one step takes
// away and the next brings back sends no all-clear, and an operation that touches none costs nothing.

// openNotice is a row of open_notices, with its event.
type openNotice struct {
	stream.Event
	// schedule names the failing schedule that has taken the item's place. It is usually empty.
	schedule string
}

func bindOpenNotice(n *openNotice) []column {
	return append(bindEvent(&n.Event), stringColumn("schedule", &n.schedule))
}

// keepNoticeOpen records that an item has raised a notice, in place of any earlier one.
func (t *tx) keepNoticeOpen(id health.ItemID, eventID int64) error {
	return t.exec(`REPLACE INTO open_notices (event, type, subject) VALUES (?, ?, ?)`, eventID, id.Type, id.Subject)
}

// touch is what an operation has done that may have ended an item.
type touch struct {
	// Clearance is that of the latest change.
	health.Clearance
	// cards lists the cards that were changed.
	cards []task.ID
	// schedule names the schedule of one of those cards, if that card had given up and was archived.
	schedule string
}

// touches holds the items that the current operation has touched.
type touches struct {
	order []health.ItemID
	byID  map[health.ItemID]*touch
}

// touchItem has an item looked up at the end of the operation. Touching one that has not ended is harmless.
func (t *tx) touchItem(itemType health.Type, subject string, by health.Clearance) *touch {
	id := health.ItemID{Type: itemType, Subject: subject}
	if t.touched.byID == nil {
		t.touched.byID = map[health.ItemID]*touch{}
	}
	if t.touched.byID[id] == nil {
		t.touched.byID[id] = &touch{}
		t.touched.order = append(t.touched.order, id)
	}
	t.touched.byID[id].Clearance = by
	return t.touched.byID[id]
}

func (touched *touch) addCard(card task.Task) {
	touched.cards = append(touched.cards, card.ID)
}

// touchItemsOfCard touches the items that a change has taken a card out of.
func (t *tx) touchItemsOfCard(old, c *task.Change) {
	if left := health.ItemOf(old.Task); left != (health.ItemID{}) && left != health.ItemOf(c.Task) {
		touched := t.touchItem(left.Type, left.Subject, health.CardClearance(old.Task, c))
		touched.addCard(c.Task)
		if old.Task.Block.Kind == task.GaveUp && c.Task.Abandoned() {
			touched.schedule = cmp.Or(c.Task.Schedule, touched.schedule)
		}
	}
	if old.Run.Stuck() {
		t.touchItem(health.Stuck, string(c.Task.ID), health.StuckRunClearance(*c.Run)).addCard(c.Task)
	}
}

// byCaller returns the clearance by whoever has sent the request that ctx belongs to, or by Andon if nobody has.
func byCaller(ctx context.Context, how string) health.Clearance {
	return health.Clearance{Actor: cmp.Or(access.CallerOf(ctx).Name, task.Dispatcher), How: how}
}

// creditPolicyChange names the person who has put the policy in force, if there is one, for every item that the
// operation has touched so far. It is for the first operation that applies a new policy, which no request waits for.
func (t *tx) creditPolicyChange() {
	for _, touched := range t.touched.byID {
		touched.Actor = cmp.Or(t.policy.ChangedBy, touched.Actor)
	}
}

// clearNotices appends attention/cleared for each touched item that has an open notice and has ended. Such an event
// may touch a watchdog's item in turn. That cannot go on forever, because each one closes a notice and opens none.
func (t *tx) clearNotices() error {
	for len(t.touched.order) > 0 {
		touched := t.touched
		t.touched = touches{}
		for _, id := range touched.order {
			if err := t.clearNotice(id, *touched.byID[id]); err != nil {
				return err
			}
			if id.Type != health.Schedule {
				continue
			}
			if err := t.touchItemsBehindSchedule(id.Subject, touched.byID[id].Clearance); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tx) clearNotice(id health.ItemID, touched touch) error {
	notice, err := selectRow(&t.view, bindOpenNotice,
		`FROM open_notices CROSS JOIN events ON id = event WHERE type = ? AND subject = ?`, id.Type, id.Subject)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil {
		return err
	}
	if waits, err := t.waitsForSchedule(notice, touched.schedule); waits || err != nil {
		return err
	}
	if isListed, err := t.isListed(id); isListed || err != nil {
		return err
	}
	if id.Type == health.Abandoned {
		if waits, err := t.holdsUpCardsFurtherDown(task.ID(id.Subject)); waits || err != nil {
			return err
		}
	}
	needsPerson, err := t.stillNeedsPerson(id, touched.cards)
	if err != nil {
		return err
	}
	if err := t.exec(`DELETE FROM open_notices WHERE event = ?`, notice.ID); err != nil {
		return err
	}
	return t.appendEvent(notice.Cleared(touched.Actor, touched.Reason(notice.Event), needsPerson))
}
