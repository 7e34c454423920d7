package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/stream"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) subscription() *cobra.Command {
	var resume wire.Resume
	resumeCmd := a.subscriptionAction("resume", "Resumed", "End a halt or a pause", &resume)
	resumeCmd.Flags().BoolVar(&resume.Skip, "skip", false, "leave what caused the halt as dead letters")
	var seek wire.Seek
	seekCmd := a.subscriptionAction("seek", "Moved the cursor of", "Send from another event on", &seek)
	seekCmd.Flags().Int64Var(&seek.After, "after", 0, "the `id` of the last event that is not to be sent; 0 sends all history")

	cmd := group("subscription", "Deliver events to webhooks and commands",
		a.addSubscription(), a.listSubscriptions(), a.showSubscription(), a.editSubscription(), a.remove("subscription", subscriptionPath),
		resumeCmd, require(seekCmd, "after"), a.testSubscription(),
		a.subscriptionAction("pause", "Paused", "Stop the calls until it is resumed", nil),
		a.subscriptionAction("retry-now", "Ended the backoff of", "End a backoff", nil),
		a.subscriptionAction("rotate-secret", "Rotated the secret of", "Get a new signing secret; the old one signs too for a day", nil),
		a.deadLetters(),
		a.deadLetterAction("redrive", "Sending %s once more.", "Send dead letters once more"),
		a.deadLetterAction("discard", "Discarded %s.", "Drop dead letters"),
	)
	cmd.Aliases = []string{"sub"}
	return cmd
}

func (a *app) addSubscription() *cobra.Command {
	var request wire.NewSubscription
	cmd := verb("add [NAME]", "Subscribe a webhook or a command", func(ctx context.Context, _ []string) error {
		return a.changeSubscription(ctx, "Added", client.Request{Method: http.MethodPost, Path: "/subscriptions", Body: request})
	})
	cmd.Example = `  andon subscription add billing --streams orders --url http://127.0.0.1:8080/hook`
	takesName(cmd, &request.Name)
	subscriptionFlags(cmd.Flags(), &request.SubscriptionPatch)
	cmd.Flags().Func("start", "`where` to start: now (default), or beginning for all history", parsed(&request.Start, word[stream.Start]))
	return cmd
}

func (a *app) editSubscription() *cobra.Command {
	var patch wire.SubscriptionPatch
	cmd := verb("edit NAME", "Change a subscription; the value none puts a setting back to its default", func(ctx context.Context, args []string) error {
		if patch == (wire.SubscriptionPatch{}) {
			return errNoChange
		}
		return a.changeSubscription(ctx, "Edited", client.Request{Method: http.MethodPatch, Path: subscriptionPath(args[0]), Body: patch})
	})
	subscriptionFlags(cmd.Flags(), &patch)
	return cmd
}

func (a *app) subscriptionAction(action, done, short string, body any) *cobra.Command {
	return verb(action+" NAME", short, func(ctx context.Context, args []string) error {
		return a.changeSubscription(ctx, done, client.Request{Method: http.MethodPost, Path: subscriptionPath(args[0]) + "/" + action, Body: body})
	})
}

func (a *app) changeSubscription(ctx context.Context, done string, r client.Request) error {
	s, _, err := client.Do[wire.Subscription](ctx, a.client, r)
	if err != nil {
		return err
	}
	return a.print(s, func() {
		a.say("%s %s (%s; %s waiting)", done, s.Name, s.State, text.Count(s.Lag, "event"))
		if s.Secret != "" && s.URL != nil {
			a.say("Its signing secret is shown only now: %s", s.Secret)
		}
	})
}

func (a *app) listSubscriptions() *cobra.Command {
	return listing(a, "list", "List subscriptions, halted ones first", "/subscriptions",
		"No subscriptions. `andon subscription add` makes one.", "NAME\tSTATE\tSTREAMS\tTARGET\tWAITING\tDEAD\tNOTE",
		func(s wire.Subscription) []string {
			return []string{s.Name, string(s.State), strings.Join(s.Streams, ","), targetOf(s), strconv.Itoa(s.Lag), strconv.Itoa(s.DeadLetters), subscriptionNote(s)}
		})
}

func targetOf(s wire.Subscription) string {
	return stream.Settings{URL: wire.OrZero(s.URL), Receiver: wire.OrZero(s.Receiver)}.Target()
}

func subscriptionNote(s wire.Subscription) string {
	switch {
	case s.HaltReason != nil:
		return s.HaltReason.Describe(s.Attempts)
	case s.State == stream.Retrying && s.NextAttemptAt != nil:
		return "next attempt " + relative(*s.NextAttemptAt)
	case s.DeliveredAt != nil:
		return "delivered " + relative(*s.DeliveredAt)
	default:
		return ""
	}
}

func (a *app) showSubscription() *cobra.Command {
	return verb("show NAME", "Show a subscription with its latest calls", func(ctx context.Context, args []string) error {
		s, err := client.Get[wire.Subscription](ctx, a.client, subscriptionPath(args[0]))
		if err != nil {
			return err
		}
		calls, err := client.Get[wire.Page[wire.Call]](ctx, a.client, subscriptionPath(args[0])+"/attempts?limit=10")
		if err != nil {
			return err
		}
		return a.print(s, func() {
			a.table("", subscriptionFacts(s))
			if len(calls.Items) > 0 {
				a.say("")
				a.table("CALLED\tRESULT\tEVENTS\tTOOK\tERROR", wire.List(calls.Items, func(c wire.Call) []string {
					return []string{relative(c.CreatedAt), string(c.Class), text.Range(c.FirstEventID, c.LastEventID), milliseconds(c.DurationMS), wire.OrZero(c.Error)}
				}))
			}
			if s.State == stream.Halted {
				a.say("\nWhen the receiver is mended: andon subscription resume %s", s.Name)
				if wire.OrZero(s.HaltReason) == stream.FailingEvent {
					a.say("If the event is at fault, add --skip to set it aside.")
				}
			}
		})
	})
}

func milliseconds(n int64) string {
	return text.ExactDuration(time.Duration(n) * time.Millisecond)
}

func subscriptionFacts(s wire.Subscription) (rows sheet) {
	rows.add("Name", s.Name)
	rows.add("State", string(s.State))
	rows.add("Latest", subscriptionNote(s))
	rows.add("Last error", wire.OrZero(s.LastError))
	rows.add("Waiting", fmt.Sprintf("%s after id %d", text.Count(s.Lag, "event"), s.Cursor))
	rows.add("Dead letters", strconv.Itoa(s.DeadLetters))
	rows.add("Streams", strings.Join(s.Streams, ", "))
	rows.add("Kinds", strings.Join(s.Kinds, ", "))
	rows.add("Target", fmt.Sprintf("%s, as %s, %d at a time", targetOf(s), s.Format, s.BatchSize))
	rows.add("Headers", strings.Join(s.HeaderNames, ", "))
	rows.add("A failing event", string(s.OnFailingEvent))
	rows.add("Attempts", fmt.Sprintf("%d of %d; waits from %s to %s; calls end after %s",
		s.Attempts, s.MaxAttempts, milliseconds(s.BackoffBaseMS), milliseconds(s.BackoffCapMS), milliseconds(s.TimeoutMS)))
	rows.add("Probe", stream.Host(wire.OrZero(s.ReadyURL)))
	rows.add("Resumes on", wire.OrZero(s.ResumeOn))
	return rows
}

func (a *app) testSubscription() *cobra.Command {
	return verb("test NAME", "Send a made-up event, and show the reply", func(ctx context.Context, args []string) error {
		call, err := client.Post[wire.Call](ctx, a.client, subscriptionPath(args[0])+"/test", nil)
		if err != nil {
			return err
		}
		err = a.print(call, func() {
			rows := sheet{{"Result", string(call.Class)}, {"Status", orDash(call.Status)}, {"Took", milliseconds(call.DurationMS)}}
			rows.add("Reply", wire.OrZero(call.Reply))
			a.table("", rows)
		})
		if call.Error != nil {
			return errors.New("the receiver did not take the event: " + *call.Error)
		}
		return err
	})
}
