package openid

import (
	"errors"
	"log/slog"

	"golang.org/x/oauth2"

	"andon/internal/fault"
	"andon/internal/text"
)

// Anyone can see the errors of this package, so their details go only to the server's log.

const maxLoggedCause = 300

func logCause(message string, cause error) {
	slog.Warn(message, "error", text.Truncate(text.SingleLine(cause.Error()), maxLoggedCause))
}

func unreachable(cause error) error {
	logCause("the sign-in provider gave no usable answer", cause)
	return fault.New(fault.Unavailable,
		"the sign-in provider gave no usable answer, and the server's log says why. Try again, or use a token")
}

func untrusted(cause error) error {
	logCause("the sign-in provider's answer was refused", cause)
	return fault.New(fault.Unauthorized, "the provider's answer could not be verified, and the server's log says why")
}

// exchangeError quotes only the error's code, because the rest of a response may repeat the client's secret.
func exchangeError(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return unreachable(err)
	}
	if refusal.ErrorCode == "" {
		return unreachable(errors.New("the token endpoint answered " + refusal.Response.Status))
	}
	return fault.New(fault.Unauthorized, "the provider refused this sign-in with %s. Try again, "+
		"and if that fails too, ask an operator to check the client's id and secret", text.Quote(refusal.ErrorCode))
}
