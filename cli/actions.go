package cli

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/cardspec"
	"andon/internal/limit"
	"andon/internal/task"
	"andon/internal/wire"
)

// actionCommands returns a command for each action on a card: those that move it, and the others.
func (a *app) actionCommands() (moves, others []*cobra.Command) {
	for _, action := range cardspec.Actions {
		if action.MovesTo != "" {
			moves = append(moves, a.actionCommand(action))
		} else {
			others = append(others, a.actionCommand(action))
		}
	}
	return moves, others
}

func (a *app) actionCommand(action cardspec.Action) *cobra.Command {
	request := wire.ActionRequest{}
	arguments := actionArguments{action: action}
	var flags []paramValue
	for _, param := range action.Params {
		if param.Argument != "" {
			arguments.params = append(arguments.params, paramValue{param, request})
		} else {
			flags = append(flags, paramValue{param, request})
		}
	}

	cmd := newCommand(actionUsage(action), action.Summary, func(ctx context.Context, args []string) error {
		ids, err := arguments.read(args)
		if err != nil {
			return usageError{err}
		}
		a.warnOfLikelyMistakes(action, request)
		if arguments.isBulk() {
			return a.actOnMany(ctx, action, ids, request)
		}
		if action.Verb == task.VerbPromote && task.IsCause(args[0]) {
			return a.promoteLoop(ctx, args[0], request)
		}
		card, _, err := client.Do[wire.Task](ctx, a.client, actionCall(action, args[0], request))
		if err != nil {
			return err
		}
		if string(request[cardspec.InterruptParam.Name]) == "true" {
			return a.printInterruption(action.Done, card)
		}
		return a.printCardStatus(action.Confirmation(card.Status), card)
	})
	for _, flag := range flags {
		addParamFlag(cmd, flag)
	}
	adaptToHermes(cmd, action.Verb)
	if action.MoreCards {
		arguments.addIDsFlag(cmd)
	}
	addVersionFlag(cmd, request)
	return cmd
}

// warnOfLikelyMistakes points out a command that is valid, but may not do what was meant.
func (a *app) warnOfLikelyMistakes(action cardspec.Action, request wire.ActionRequest) {
	if param, hasNote := action.Param(cardspec.NoteParam); hasNote && action.MoreCards {
		var note string
		if json.Unmarshal(request[param.Name], &note) == nil && task.IsID(note) {
			a.warn("%s is taken as the %s: to %s that card too, put it after --ids", note, param.Name, action.Verb)
		}
	}
	if param, hasTime := action.Param(cardspec.TimeParam); hasTime {
		var at wire.Unix
		if json.Unmarshal(request[param.Name], &at) == nil && at.Time().Before(time.Now()) {
			a.warn("that time was %s, so it holds nothing back", relativeTime(at))
		}
	}
}

// refuseVersionOfMany returns an error if a request for several cards has --if-version.
func refuseVersionOfMany(request wire.ActionRequest) error {
	if _, given := request[wire.IfVersion.Name]; given {
		return usageError{errors.New("--if-version takes one ID, as each card has a version of its own")}
	}
	return nil
}

// actionUsage writes a usage line, such as "block ID REASON".
func actionUsage(action cardspec.Action) string {
	usage := string(action.Verb) + " ID"
	if action.ManyCards {
		usage += "..."
	}
	for _, param := range action.Params {
		switch {
		case param.Argument == "":
		case param.Required:
			usage += " " + param.Argument
		default:
			usage += " [" + param.Argument + "]"
		}
	}
	return usage
}

func actionCall(action cardspec.Action, id string, request wire.ActionRequest) client.Request {
	return client.Request{Method: http.MethodPost, Path: taskPath(id) + "/" + action.Path(), Body: request}
}

// actOnMany tries each card, even if another is refused, and prints the cards that it changed.
func (a *app) actOnMany(ctx context.Context, action cardspec.Action, ids []string, request wire.ActionRequest) error {
	if len(ids) > 1 {
		if err := refuseVersionOfMany(request); err != nil {
			return err
		}
	}
	if err := limit.CheckBatch("the list of ids", len(ids)); err != nil {
		return err
	}
	changed := []wire.Task{}
	var errs []error
	for _, id := range ids {
		card, _, err := client.Do[wire.Task](ctx, a.client, actionCall(action, id, request))
		if err == nil {
			// No later run or row will show the warnings of a done card, and a mistyped profile has one.
			if (card.Status == task.Done || action.Verb == task.VerbReassign) && len(card.Warnings) > 0 {
				a.warn("%s: %s", card.ID, strings.Join(card.Warnings, "; "))
			}
			changed = append(changed, card)
			continue
		}
		errs = append(errs, err)
		if client.IsTransient(err) || ctx.Err() != nil {
			break // The remaining cards would fail in the same way.
		}
	}
	printErr := a.printResult(changed, func() {
		for _, card := range changed {
			a.printLine("%s %s", action.Confirmation(card.Status), formatCardStatus(card))
		}
	})
	return errors.Join(append(errs, printErr)...)
}
