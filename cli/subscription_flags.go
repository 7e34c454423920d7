package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"andon/internal/stream"
	"andon/internal/wire"
)

// subscriptionFlags adds the flags that add and edit share. Each one that is given fills in the patch.
func subscriptionFlags(flags *pflag.FlagSet, p *wire.SubscriptionPatch) {
	flags.Func("streams", "the `streams` to follow, with commas; each is exact or ends in *", addTo(&p.Streams))
	flags.Func("kinds", "only these `kinds`, with commas; each is exact or ends in *", addTo(&p.Kinds))
	flags.Func("url", "the webhook's `address`", set(&p.URL, verbatim))
	flags.Func("receiver", "the `name` of a command in config.yaml, in place of a url", set(&p.Receiver, verbatim))
	flags.Func("on-failing-event", "the `action` for an event that is refused: halt (default), or skip to a dead letter", setOrClear(&p.OnFailingEvent, word[stream.OnFailure]))
	flags.Func("batch-size", "the `number` of events in a call, up to 1000 (default 1)", setOrClear(&p.BatchSize, wholeNumber))
	flags.Func("format", "the `format` of a call: json (default), slack or text", setOrClear(&p.Format, word[stream.Format]))
	flags.Func("ready-url", "the `address` of a readiness probe", setOrClear(&p.ReadyURL, verbatim))
	flags.Func("resume-on", "the `kind` of event that ends a halt", setOrClear(&p.ResumeOn, verbatim))
	flags.Func("unavailable-errors", "the error `names` that mean the receiver is not at work", addTo(&p.UnavailableErrors))
	flags.Func("headers", "a `header` for each call, as 'Name: value'; may be repeated", addHeader(&p.Headers))
	flags.Func("max-attempts", "the `number` of attempts before a halt (default 15)", setOrClear(&p.MaxAttempts, wholeNumber))
	flags.Func("backoff-base-ms", "the first wait, in `ms` (default 1000)", setOrClear(&p.BackoffBaseMS, longNumber))
	flags.Func("backoff-cap-ms", "the longest wait, in `ms` (default 1800000)", setOrClear(&p.BackoffCapMS, longNumber))
	flags.Func("timeout-ms", "how long a call may take, in `ms` (default 20000)", setOrClear(&p.TimeoutMS, longNumber))
	acceptSingulars(flags, "streams", "kinds", "headers", "unavailable-errors")
}

// addTo is the function of a flag that takes a list with commas, and may be repeated.
func addTo(field *wire.Clearable[[]string]) func(string) error {
	return setOrClear(field, func(s string) ([]string, error) {
		return append(wire.OrZero(field.Value), strings.Split(s, ",")...), nil
	})
}

func addHeader(field *wire.Clearable[map[string]string]) func(string) error {
	headers := map[string]string{}
	return setOrClear(field, func(s string) (map[string]string, error) {
		name, value, err := stream.ParseHeader(s)
		headers[name] = value
		return headers, err
	})
}

// withoutHeaders keeps a mistyped header out of its error, as it may hold a secret.
func withoutHeaders(_ *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok && invalid.GetFlag().Name == "headers" {
		return invalid.Unwrap()
	}
	return err
}
