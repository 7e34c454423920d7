package store

import (
	"slices"

	"andon/internal/health"
	"andon/internal/stream"
	"andon/internal/task"
)

// KeptRemoved lists what a restore has left out of a backup.
type KeptRemoved struct {
	Tokens, Subscriptions, Watchdogs []string
	Cards                            []task.ID
	Comments, Attachments            []int64
}

// repeatRevocations deletes the tokens, subscriptions and watchdogs that have been removed since the backup.
func (r *restorer) repeatRevocations() error {
	items, err := r.revocables(schemaWithRemovals)
	if err != nil {
		return err
	}
	for _, item := range items {
		recorded, err := r.isRemoved(item.removal)
		if err != nil {
			return err
		}
		if !recorded && !r.witnessesShowRemovalOf(item) {
			continue
		}
		if err := r.recordRemoval(item.removal); err != nil {
			return err
		}
		if err := r.deleteRevocable(item); err != nil {
			return err
		}
	}
	return nil
}

// witnessesShowRemovalOf asks no witness that is older than the newest one which follows the backup,
// because a watchdog that an earlier version removed may have been created again just as it was.
func (r *restorer) witnessesShowRemovalOf(item revocable) bool {
	for _, w := range r.witnesses {
		if w.showsRemovalOf(item) {
			return true
		}
		if w.follows {
			break
		}
	}
	return false
}

func (r *restorer) deleteRevocable(item revocable) error {
	kept := &r.result.KeptRemoved
	switch item.Kind {
	case revokedToken:
		kept.Tokens = append(kept.Tokens, item.name)
		return r.exec(`DELETE FROM tokens WHERE name = ?`, item.name)
	case removedWatchdog:
		kept.Watchdogs = append(kept.Watchdogs, item.name)
		r.observers = nil
		r.touchItem(health.Watchdog, item.name, health.Clearance{Actor: restoreActor, How: "removed"})
		return r.exec(`DELETE FROM watchdogs WHERE name = ?`, item.name)
	default:
		kept.Subscriptions = append(kept.Subscriptions, item.name)
		sub, err := r.subscription(item.name)
		if err != nil {
			return err
		}
		return r.removeSubscription(sub, restoreActor, stream.Unsubscribe)
	}
}

// updateCredentials leaves no subscription with an address or a signing secret that has been replaced.
func (r *restorer) updateCredentials() error {
	for _, c := range credentials {
		subs, err := selectRows(&r.view, bindSubscription, `FROM subscriptions ORDER BY name`)
		if err != nil {
			return err
		}
		for _, sub := range subs {
			if err := r.updateCredential(c, sub); err != nil {
				return err
			}
		}
	}
	r.result.Updated = slices.Compact(slices.Sorted(slices.Values(r.result.Updated)))
	r.result.Halted = slices.Compact(slices.Sorted(slices.Values(r.result.Halted)))
	return nil
}

func (r *restorer) updateCredential(c credential, sub stream.Subscription) error {
	revision, err := r.revision(c, sub)
	if err != nil {
		return err
	}
	isReplaced, err := r.isRemoved(c.removal(sub.Marker, revision))
	if err != nil {
		return err
	}
	newer, found, err := r.newestValue(c, sub, isReplaced)
	switch {
	case err != nil:
		return err
	case found && (isReplaced || c.replaces(newer.Subscription, sub)):
		return r.carryOver(c, sub, newer)
	case !isReplaced:
		return nil
	}
	sub, err = r.changeAndWakeSender(sub, restoreActor, c.lose)
	if sub.Halt == stream.HaltReplaced {
		r.result.Halted = append(r.result.Halted, sub.Name)
	}
	return err
}

// newestValue finds the newest witness whose value has not been replaced. Unless the backup's own value is known
// to have been replaced, only a witness that follows the backup can have a newer one.
func (r *restorer) newestValue(
	c credential, sub stream.Subscription, isReplaced bool,
) (newest witnessedSubscription, found bool, err error) {
	for _, w := range r.witnesses {
		theirs, has := w.subscriptions[sub.Marker]
		// Every value from before revisions existed has an empty one, so it cannot be newer than a recorded one.
		canBeNewer := w.follows || (isReplaced && theirs.revisions[c.kind] != "")
		// A subscription that an earlier restore has halted may have only a stand-in.
		if !has || !canBeNewer || theirs.Halt == stream.HaltReplaced {
			continue
		}
		alsoReplaced, err := r.isRemoved(c.removal(sub.Marker, theirs.revisions[c.kind]))
		if err != nil || !alsoReplaced {
			return theirs, true, err
		}
	}
	return witnessedSubscription{}, false, nil
}

func (r *restorer) carryOver(c credential, old stream.Subscription, newer witnessedSubscription) error {
	r.result.Updated = append(r.result.Updated, old.Name)
	sub := old
	c.copy(&sub, newer.Subscription)
	if err := r.saveSubscription(&old, &sub); err != nil {
		return err
	}
	if err := r.setRevision(c, sub, newer.revisions[c.kind]); err != nil {
		return err
	}
	return r.scheduleErasure(eraseSubscriptions)
}

// repeatRemovals removes the cards, comments and attachments that have been removed since the backup.
func (r *restorer) repeatRemovals() error {
	kept := &r.result.KeptRemoved
	var err error
	kept.Cards, err = queryStrings[task.ID](&r.view,
		`SELECT id FROM removals CROSS JOIN tasks ON id = key WHERE kind = ? AND part_of = '' ORDER BY seq DESC`,
		removedCard) // Steps go with their card.
	if err != nil {
		return err
	}
	// All are archived first, so that none of them is blocked as the child of another.
	if err := r.changeEach(kept.Cards, restoreActor, task.Archive); err != nil {
		return err
	}
	for _, id := range kept.Cards {
		if err := r.repeatCardRemoval(id); err != nil {
			return err
		}
	}
	kept.Comments, err = r.repeatPartRemovals(removedComment, r.removeComment,
		`SELECT 1 FROM comments AS c JOIN tasks ON seq = task
		WHERE c.id = r.number AND tasks.id = r.key AND c.created_at = r.created_at`)
	if err != nil {
		return err
	}
	kept.Attachments, err = r.repeatPartRemovals(removedAttachment, r.removeAttachment,
		`SELECT 1 FROM attachments AS a WHERE a.id = r.number AND task_id = r.key AND a.created_at = r.created_at`)
	return err
}

// repeatCardRemoval blocks the card's unfinished children, which would otherwise start without its results.
func (r *restorer) repeatCardRemoval(id task.ID) error {
	card, err := r.task(id)
	if err != nil {
		return err
	}
	children, err := queryStrings[task.ID](&r.view, `SELECT id FROM tasks WHERE seq IN (`+selectDependents+`)`, id)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := r.block(child, task.ParentRemoved); err != nil {
			return err
		}
	}
	_, err = r.removeCard(card, restoreActor, task.RecordRemoval)
	return err
}

// repeatPartRemovals removes the comments or the attachments that a query finds for a row r of removals.
func (r *restorer) repeatPartRemovals(
	kind removalKind, remove func(card task.Task, id int64, actor string) (Removed, error), query string,
) ([]int64, error) {
	removals, err := selectRows(&r.view, bindRemoval, `FROM removals AS r WHERE kind = ? AND EXISTS (`+query+`)`, kind)
	if err != nil {
		return nil, err
	}
	return mapRows(removals, func(part removal) (int64, error) {
		card, err := r.task(task.ID(part.Key))
		if err != nil {
			return 0, err
		}
		_, err = remove(card, part.Number, restoreActor)
		return part.Number, err
	})
}

// takeOverContexts keeps what the replaced database had yet to clear. The backup may have neither the run nor the
// text that it quotes, so repeating the removal would not find it.
func (r *restorer) takeOverContexts(replaced witness) error {
	for _, f := range replaced.pendingContexts {
		if err := r.exec(`INSERT OR IGNORE INTO pending_files VALUES (?, ?)`, f.Card, f.Run); err != nil {
			return err
		}
	}
	return nil
}
