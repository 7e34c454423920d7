package dispatcher

import (
	"os"
	"strconv"

	"andon/internal/fault"
	"andon/internal/task"
	"andon/store"
)

// provideEvent gives a run the event that its card comes from, if any: as a file among its inputs, and in variables.
func provideEvent(claim store.Claim, event *task.TriggerEvent, variables map[string]string) error {
	card := claim.Task
	switch {
	case card.EventID == 0, event == nil && !claim.Run.HasWorker():
		return nil
	case event == nil:
		return fault.New(fault.Invalid,
			"the event %d, for which the trigger %s created it, has been removed: create a new card instead",
			card.EventID, card.Trigger)
	}
	path := claim.Policy.EventFileOf(card.ID)
	variables["ANDON_EVENT_FILE"] = path
	variables["ANDON_EVENT_ID"] = strconv.FormatInt(event.ID, 10)
	variables["ANDON_EVENT_KIND"] = event.Kind
	variables["ANDON_EVENT_STREAM"] = event.Stream
	variables["ANDON_EVENT_TASK"] = string(event.Card)
	if err := os.MkdirAll(claim.Policy.InputsFolderOf(card.ID), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, event.Payload, 0o600)
}
