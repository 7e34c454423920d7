package store

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/task"
)

// This file keeps the names of tokens, of people and of Andon's own actors apart, because events and drafts know
// nothing of their author but the name.

func nameTaken(name, reason string) error {
	return &fault.Error{Code: fault.Conflict, Field: "name", Message: "the name " + name + " is taken" + reason}
}

// checkNotTokenOrOwn refuses the name of a token, and the given names under which Andon itself makes changes.
func (v *view) checkNotTokenOrOwn(name string, ownActors ...string) error {
	if slices.Contains(ownActors, name) {
		return nameTaken(name, " by Andon itself: choose another")
	}
	isToken, err := queryBool(v, `SELECT EXISTS (SELECT 1 FROM tokens WHERE name = ?)`, name)
	if err != nil {
		return err
	}
	if isToken {
		return nameTaken(name, ": choose another, or revoke that token first")
	}
	return nil
}

// wasInvited reports whether someone has used an invitation to this name, or still can.
func (v *view) wasInvited(name string) (bool, error) {
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM people WHERE name = ?1)
		OR EXISTS (SELECT 1 FROM invitations WHERE name = ?1 AND expires_at > ?2)`, name, timeArg(v.now))
}

func (v *view) checkTokenName(name string) error {
	if err := v.checkNotTokenOrOwn(name, task.Dispatcher); err != nil {
		return err
	}
	invited, err := v.wasInvited(name)
	if err != nil {
		return err
	}
	if invited {
		return nameTaken(name, " by someone who was invited: choose another")
	}
	return nil
}

// checkInvitedName allows the name of someone who was invited before only if again is true.
func (v *view) checkInvitedName(name string, again bool) error {
	if err := v.checkNotTokenOrOwn(name, task.Dispatcher, restoreActor, configActor); err != nil {
		return err
	}
	invited, err := v.wasInvited(name)
	if err != nil {
		return err
	}
	_, isProfile := v.policy.Profiles[name]
	switch {
	case invited && !again:
		return nameTaken(name,
			" by someone who was invited before: choose another, or invite the same person again (--again)")
	case !invited && isProfile:
		return nameTaken(name, " by a profile, whose workers act under it: choose another")
	}
	return nil
}

// nameAtProvider returns the name of someone who signs in through a provider. The first time, it gives them the
// handle that they ask for, with a number if that is taken. They keep that name whatever they ask for later.
func (t *tx) nameAtProvider(who access.Identity, handle string) (string, error) {
	name, err := queryString(&t.view, `SELECT name FROM people WHERE issuer = ? AND subject = ?`,
		who.Issuer, who.Subject)
	if !errors.Is(err, sql.ErrNoRows) {
		return name, err
	}
	name, err = t.freeProviderName(handle)
	if err != nil {
		return "", err
	}
	return name, t.insertRow("people", []column{
		stringColumn("name", &name),
		stringColumn("issuer", &who.Issuer),
		stringColumn("subject", &who.Subject),
	})
}

func (v *view) freeProviderName(handle string) (string, error) {
	name := access.ProviderPrefix + handle
	for n := 2; ; n++ {
		taken, err := queryBool(v, `SELECT EXISTS (SELECT 1 FROM people WHERE name = ?)`, name)
		if err != nil || !taken {
			return name, err
		}
		name = fmt.Sprintf("%s%s-%d", access.ProviderPrefix, handle, n)
	}
}
