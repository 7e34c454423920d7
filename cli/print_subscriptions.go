package cli

import (
	"fmt"
	"strconv"
	"strings"

	"andon/internal/stream"
	"andon/internal/text"
	"andon/internal/wire"
)

var subscriptionTable = listTable[wire.Subscription]{
	header: []string{"NAME", "STATE", "STREAMS", "TARGET", "WAITING", "DEAD", "NOTE"},
	row: func(sub wire.Subscription) []string {
		return []string{
			sub.Name,
			string(sub.State),
			strings.Join(sub.Streams, ","),
			subscriptionTarget(sub),
			strconv.Itoa(sub.Lag),
			strconv.Itoa(sub.DeadLetters),
			subscriptionNote(sub),
		}
	},
	ifEmpty: "No subscriptions. `andon subscription add` creates one.",
}

var callTable = listTable[wire.Call]{
	header: []string{"CALLED", "RESULT", "EVENTS", "TOOK", "ERROR"},
	row: func(call wire.Call) []string {
		return []string{
			relativeTime(call.CreatedAt),
			string(call.Class),
			text.Range(call.FirstEventID, call.LastEventID),
			formatMillis(call.DurationMS),
			wire.OrZero(call.Error),
		}
	},
}

func (a *app) printSubscription(sub wire.Subscription, calls []wire.Call) {
	a.printTable(subscriptionFields(sub))
	if len(calls) > 0 {
		a.printLine("")
		callTable.print(a, calls)
	}
	if sub.State == stream.Halted {
		a.printLine("")
		a.printHaltAdvice(sub)
	}
}

func (a *app) printHaltAdvice(sub wire.Subscription) {
	name, reason := sub.Name, wire.OrZero(sub.HaltReason)
	switch reason {
	case stream.HaltNotInConfig:
		a.printLine("Put it back in config.yaml and reload, or give up its events: andon subscription rm %s", name)
	case stream.HaltNoProfile:
		a.printLine("Add the profile to config.yaml, or name another, and then: andon reload")
	case stream.HaltNoMailServer:
		a.printLine("Add server.smtp to config.yaml, and then: andon reload")
	case stream.HaltReplaced, stream.HaltTriggerLoop, stream.HaltCardRefused:
		a.printLine("Do what its last error says, and then: andon subscription resume %s", name)
	default:
		a.printLine("When the receiver is fixed: andon subscription resume %s", name)
	}
	switch {
	case sub.CanSkip && reason == stream.HaltSkipFuse:
		a.printLine("If the refused events are at fault, add --skip to keep them as dead letters.")
	case sub.CanSkip:
		a.printLine("If the event is at fault, add --skip to keep it as a dead letter.")
	}
}

func subscriptionFields(sub wire.Subscription) fieldTable {
	var fields fieldTable
	fields.add("Name", sub.Name)
	fields.add("State", string(sub.State))
	fields.add("Latest", subscriptionNote(sub))
	fields.add("Last error", wire.OrZero(sub.LastError))
	fields.add("Waiting", fmt.Sprintf("%s after id %d", text.Count(sub.Lag, "event"), sub.Cursor))
	fields.add("Dead letters", strconv.Itoa(sub.DeadLetters))
	fields.add("Streams", strings.Join(sub.Streams, ", "))
	fields.add("Kinds", strings.Join(sub.Kinds, ", "))
	if trigger := sub.Trigger; trigger != nil {
		fields.add("Where", trigger.Where.String())
		fields.add("Card's title", trigger.Title)
		fields.add("Assignee", wire.OrZero(trigger.Assignee))
		fields.add("Unfinished", text.Count(trigger.UnfinishedCards, "card"))
		fields.add("Its cards", "andon list --trigger "+sub.Name)
		return fields
	}
	fields.add("Target", fmt.Sprintf("%s, as %s, %d at a time", subscriptionTarget(sub), sub.Format, sub.BatchSize))
	fields.add("Headers", strings.Join(sub.HeaderNames, ", "))
	fields.add("A failing event", string(sub.OnFailingEvent))
	fields.add("Attempts", fmt.Sprintf("%d of %d; waits from %s to %s; calls end after %s",
		sub.Attempts, sub.MaxAttempts,
		formatMillis(sub.BackoffBaseMS), formatMillis(sub.BackoffCapMS), formatMillis(sub.TimeoutMS)))
	fields.add("Probe", stream.Host(wire.OrZero(sub.ReadyURL)))
	fields.add("Resumes on", wire.OrZero(sub.ResumeOn))
	return fields
}

func testCallFields(call wire.Call) fieldTable {
	var fields fieldTable
	fields.add("Result", string(call.Class))
	fields.add("Status", orDash(call.Status))
	fields.add("Took", formatMillis(call.DurationMS))
	fields.add("Reply", wire.OrZero(call.Reply))
	return fields
}

func subscriptionTarget(sub wire.Subscription) string {
	return stream.Subscription{IsTrigger: sub.Trigger != nil, Settings: receiverOf(sub)}.Target()
}

// receiverOf returns the settings that say where a subscription's events go, and in what format.
func receiverOf(sub wire.Subscription) stream.Settings {
	return stream.Settings{URL: wire.OrZero(sub.URL), Receiver: wire.OrZero(sub.Receiver), Format: sub.Format}
}

// subscriptionNote says why a subscription is halted, when it will retry, or when it last delivered.
func subscriptionNote(sub wire.Subscription) string {
	switch {
	case sub.HaltReason != nil:
		return sub.HaltReason.Describe(sub.Attempts)
	case sub.State == stream.Retrying && sub.NextAttemptAt != nil:
		return "next attempt " + relativeTime(*sub.NextAttemptAt)
	case sub.Trigger != nil && sub.Trigger.Full:
		return stream.FullNote
	case sub.Trigger != nil && sub.DeliveredAt != nil:
		return "created a card " + relativeTime(*sub.DeliveredAt)
	case sub.DeliveredAt != nil:
		return "delivered " + relativeTime(*sub.DeliveredAt)
	default:
		return ""
	}
}
