package cli

import (
	"context"
	"errors"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/text"
	"andon/internal/wire"
)

func (a *app) subscriptionCommand() *cobra.Command {
	cmd := newParentCommand("subscription", "Deliver events to webhooks, commands and mail",
		newListCommand(a, "list", "List subscriptions, halted ones first", "/subscriptions", subscriptionTable),
		newCommand("show NAME", "Show a subscription with its latest calls", a.runShowSubscription),
		newCommand("test NAME", "Send a test event, and show the reply", a.runTestSubscription),
		newCommand("rm NAME", "Remove a subscription", a.removeByName(subscriptionPath)),
		a.addSubscriptionCommand(),
		a.editSubscriptionCommand(),
		a.resumeSubscriptionCommand(),
		a.seekSubscriptionCommand(),
		a.subscriptionActionCommand("pause", "Paused", "Stop delivering until it is resumed", nil),
		a.subscriptionActionCommand("retry-now", "Ended the backoff of", "Retry now, and skip the backoff", nil),
		a.subscriptionActionCommand("rotate-secret", "Rotated the secret of",
			"Get a new signing secret; for a day, calls are also signed with the old one", nil),
		a.deadLettersCommand(),
		a.deadLetterActionCommand("redrive", "Sending %s once more.", "Send dead letters again"),
		a.deadLetterActionCommand("discard", "Discarded %s.", "Delete dead letters"),
	)
	cmd.Aliases = []string{"sub"}
	return cmd
}

func (a *app) addSubscriptionCommand() *cobra.Command {
	var request wire.NewSubscription
	cmd := newCommand("add [NAME]", "Subscribe a webhook, a mail address or a command",
		func(ctx context.Context, _ []string) error { return a.addSubscription(ctx, request) })
	cmd.Example = `  andon subscription add billing --streams orders --url http://127.0.0.1:8080/hook`
	addNameFlag(cmd, &request.Name)
	addSubscriptionFlags(cmd.Flags(), &request.SubscriptionPatch)
	cmd.Flags().Func("start", "`where` to start: now (default), or beginning for all history",
		parseInto(&request.Start, parseString))
	return cmd
}

func (a *app) editSubscriptionCommand() *cobra.Command {
	var edit wire.SubscriptionEdit
	run := func(ctx context.Context, args []string) error {
		if edit.SubscriptionPatch == (wire.SubscriptionPatch{}) {
			return errNothingToEdit
		}
		return a.patchSubscription(ctx, "Edited", args[0], edit)
	}
	cmd := newCommand("edit NAME", "Change a subscription; the value none resets a setting to its default", run)
	addSubscriptionFlags(cmd.Flags(), &edit.SubscriptionPatch)
	cmd.Flags().BoolVar(&edit.KeepHeaders, "keep-headers", false,
		"send the stored headers to a --url on another host or port")
	return cmd
}

func (a *app) resumeSubscriptionCommand() *cobra.Command {
	var request wire.Resume
	cmd := a.subscriptionActionCommand("resume", "Resumed", "End a halt or a pause", &request)
	cmd.Flags().BoolVar(&request.Skip, "skip", false, "skip the events that caused the halt, as dead letters")
	return cmd
}

// subscriptionActionCommand creates a command that posts to one of a subscription's action endpoints.
// The body is nil, or a pointer to a request that the command's flags fill in.
func (a *app) subscriptionActionCommand(action, done, summary string, body any) *cobra.Command {
	return newCommand(action+" NAME", summary, func(ctx context.Context, args []string) error {
		request := client.Request{Method: http.MethodPost, Path: subscriptionPath(args[0]) + "/" + action, Body: body}
		return a.changeSubscription(ctx, done, request)
	})
}

func (a *app) addSubscription(ctx context.Context, subscription wire.NewSubscription) error {
	request := client.Request{Method: http.MethodPost, Path: "/subscriptions", Body: subscription}
	return a.changeSubscription(ctx, "Added", request)
}

func (a *app) patchSubscription(ctx context.Context, done, name string, edit wire.SubscriptionEdit) error {
	request := client.Request{Method: http.MethodPatch, Path: subscriptionPath(name), Body: edit}
	return a.changeSubscription(ctx, done, request)
}

// changeSubscription sends a request whose response is a subscription.
// It prints the subscription's new state after a word such as "Added".
func (a *app) changeSubscription(ctx context.Context, done string, request client.Request) error {
	sub, _, err := client.Do[wire.Subscription](ctx, a.client, request)
	if err != nil {
		return err
	}
	return a.printResult(sub, func() {
		a.printNewState(done, sub)
		if sub.Secret != "" && receiverOf(sub).IsWebhook() {
			a.printSigningSecret(sub)
		}
	})
}

func (a *app) printSigningSecret(sub wire.Subscription) {
	a.printLine("Its signing secret is shown only now: %s", sub.Secret)
}

func (a *app) printNewState(done string, sub wire.Subscription) {
	a.printLine("%s %s (%s; %s waiting)", done, sub.Name, sub.State, text.Count(sub.Lag, "event"))
}

func (a *app) runShowSubscription(ctx context.Context, args []string) error {
	path := subscriptionPath(args[0])
	sub, err := client.Get[wire.Subscription](ctx, a.client, path)
	if err != nil {
		return err
	}
	calls, err := client.Get[wire.Page[wire.Call]](ctx, a.client, path+"/attempts?limit=10")
	if err != nil {
		return err
	}
	return a.printResult(sub, func() { a.printSubscription(sub, calls.Items) })
}

func (a *app) runTestSubscription(ctx context.Context, args []string) error {
	// The server answers when the receiver does, which the subscription's own timeout limits.
	call, err := client.PostSlow[wire.Call](ctx, a.client, subscriptionPath(args[0])+"/test", nil)
	if err != nil {
		return err
	}
	printErr := a.printResult(call, func() { a.printTable(testCallFields(call)) })
	if call.Error != nil {
		return errors.New("the receiver did not take the event: " + *call.Error)
	}
	return printErr
}
