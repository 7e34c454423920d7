package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"andon/internal/stream"
	"andon/internal/wire"
)

// addSubscriptionFlags adds the flags that add and edit share. Each flag that is given fills in the patch.
func addSubscriptionFlags(flags *pflag.FlagSet, patch *wire.SubscriptionPatch) {
	flags.Func("streams", "the `streams` to follow, separated by commas; each is exact or ends in *",
		appendToList(&patch.Streams))
	flags.Func("kinds", "only these `kinds`, separated by commas; each is exact or ends in *",
		appendToList(&patch.Kinds))
	flags.Func("url", "the webhook's `address`, or a mailto: address",
		setField(&patch.URL, parseString))
	flags.Func("receiver", "the `name` of a command in config.yaml, instead of --url",
		setField(&patch.Receiver, parseString))
	flags.Func("on-failing-event", "the `action` for a refused event: halt (default), or skip to a dead letter",
		setOrClearField(&patch.OnFailingEvent, parseString))
	flags.Func("batch-size", "the `number` of events in a call, up to 1000 (default 1)",
		setOrClearField(&patch.BatchSize, parseInt))
	flags.Func("format", "the `format` of a call: json (default), slack, discord, ntfy or text",
		setOrClearField(&patch.Format, parseString))
	flags.Func("ready-url", "the `address` of a readiness probe",
		setOrClearField(&patch.ReadyURL, parseString))
	flags.Func("resume-on", "the `kind` of event that ends a halt",
		setOrClearField(&patch.ResumeOn, parseString))
	flags.Func("unavailable-errors", "the error `names` that mean the receiver is unavailable",
		appendToList(&patch.UnavailableErrors))
	flags.Func("headers", "a `header` for each call, as 'Name: value'; repeat it for each, as it replaces them all",
		addHeader(&patch.Headers))
	flags.Func("max-attempts", "the `number` of attempts before a halt (default 15)",
		setOrClearField(&patch.MaxAttempts, parseInt))
	flags.Func("backoff-base-ms", "the delay before the first retry, in `ms` (default 1000)",
		setOrClearField(&patch.BackoffBaseMS, parseInt))
	flags.Func("backoff-cap-ms", "the longest delay between retries, in `ms` (default 1800000)",
		setOrClearField(&patch.BackoffCapMS, parseInt))
	flags.Func("timeout-ms", "the timeout of a call, in `ms` (default 20000)",
		setOrClearField(&patch.TimeoutMS, parseInt))
	acceptSingularFlags(flags, "streams", "kinds", "headers", "unavailable-errors")
}

// appendToList returns the function of a flag that takes a comma-separated list, and may be repeated.
func appendToList(field *wire.Clearable[[]string]) func(string) error {
	return setOrClearField(field, func(s string) ([]string, error) {
		return append(wire.OrZero(field.Value), strings.Split(s, ",")...), nil
	})
}

// addHeader returns the function of a flag that takes one header, and may be repeated.
func addHeader(field *wire.Clearable[map[string]string]) func(string) error {
	headers := map[string]string{}
	return setOrClearField(field, func(s string) (map[string]string, error) {
		name, value, err := stream.ParseHeader(s)
		if err != nil {
			return nil, err
		}
		headers[name] = value
		return headers, nil
	})
}

// redactHeaderError removes the value from pflag's error about an invalid --headers, because it may contain a secret.
func redactHeaderError(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if ok && invalid.GetFlag().Name == "headers" {
		return invalid.Unwrap()
	}
	return err
}
