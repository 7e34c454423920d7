package cli

import (
	"context"
	"maps"
	"net/http"

	"github.com/spf13/cobra"

	"andon/cli/client"
	"andon/internal/input"
	"andon/internal/stream"
	"andon/internal/wire"
)

func (a *app) notifyCommand() *cobra.Command {
	var request wire.Notify
	var headers wire.Clearable[map[string]string]
	run := func(ctx context.Context, args []string) error {
		request.URL = args[0]
		if headers != (wire.Clearable[map[string]string]{}) {
			request.Headers = map[string]string{}
			maps.Copy(request.Headers, wire.OrZero(headers.Value))
		}
		return a.subscribeToNotices(ctx, request)
	}
	cmd := newCommand("notify URL", "Send a message when something needs a person, and when it is over", run)
	cmd.Example = `  andon notify https://ntfy.sh/a-topic-that-nobody-guesses
  andon notify https://hooks.slack.com/services/...
  andon notify https://discord.com/api/webhooks/...
  andon notify mailto:ops@example.com`
	flags := cmd.Flags()
	flags.Func("format", "the `format`: slack, discord, ntfy, text or json (default: what the URL shows, or slack)",
		parseInto(&request.Format, parseString))
	flags.BoolFunc("all-clear", "also say when the trouble is over (default: true, but false for json)",
		func(s string) error {
			allClear, err := input.Bool("all-clear", s)
			request.AllClear = &allClear
			return err
		})
	flags.Func("headers", "a `header` for each call, as 'Name: value', such as an ntfy token", addHeader(&headers))
	acceptSingularFlags(flags, "headers")
	return cmd
}

func (a *app) subscribeToNotices(ctx context.Context, body wire.Notify) error {
	request := client.Request{Method: http.MethodPost, Path: "/notices", Body: body}
	sub, _, err := client.Do[wire.Subscription](ctx, a.client, request)
	if err != nil {
		return err
	}
	return a.printResult(sub, func() {
		// Only a new subscription comes with its secret.
		if sub.Secret == "" {
			a.printNewState("Kept", sub)
		} else {
			a.printNewState("Added", sub)
		}
		if sub.Secret != "" && receiverOf(sub).MayCheckSignature() {
			a.printSigningSecret(sub)
		}
		news := "notices, and no all-clears,"
		if (stream.Filter{Streams: sub.Streams, Kinds: sub.Kinds}).SelectsAllClears() {
			news = "notices and all-clears"
		}
		a.printLine("It sends %s as %s.", news, receiverOf(sub).Medium())
		a.printLine("To see a message arrive: andon subscription test %s", sub.Name)
	})
}
