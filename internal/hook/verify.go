package hook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"andon/internal/access"
	"andon/internal/fault"
	"andon/internal/task"
)

// Open returns a hook with the secret that getenv has for it. Its error says what is wrong with that variable.
func Open(name string, h task.Hook, getenv func(string) string) (Endpoint, error) {
	// A value that was read from a file often ends with a line break.
	e := Endpoint{Name: name, Verify: h.Verify, Secret: strings.TrimSpace(getenv(h.SecretEnv))}
	if e.Secret == "" {
		variable := h.SecretEnv
		if variable != strings.ToUpper(variable) {
			variable = "the variable that it names" // That may be the secret itself, pasted in place of a name.
		}
		return Endpoint{}, fault.New(fault.Unavailable, "%s is unset or empty in the server's environment: "+
			"put the hook's secret in it, and restart the server", variable)
	}
	if _, err := webhooks.NewWebhook(e.Secret); err != nil && e.Verify == task.VerifyStandard {
		return Endpoint{}, fault.New(fault.Unavailable, "%s is not a Standard Webhooks secret, which is whsec_ and "+
			"then base64: put the sender's secret in it, and restart the server", h.SecretEnv)
	}
	return e, nil
}

// verify compares in constant time, so that how long a refusal takes says nothing about the right answer.
func (e Endpoint) verify(d Delivery) error {
	switch e.Verify {
	case task.VerifyGitHub:
		return e.verifyGitHub(d)
	case task.VerifyStandard:
		return e.verifyStandard(d)
	default:
		return e.verifyToken(d)
	}
}

func unverified(reason string) error {
	return fault.New(fault.Unauthorized, "%s", reason)
}

var errWrongSignature = unverified("the signature is wrong: give the sender the same secret as the hook")

func (e Endpoint) verifyGitHub(d Delivery) error {
	signature := strings.TrimPrefix(d.Header.Get("X-Hub-Signature-256"), "sha256=")
	if signature == "" {
		return unverified("the header X-Hub-Signature-256 has no signature: give the sender the hook's secret")
	}
	mac := hmac.New(sha256.New, []byte(e.Secret))
	mac.Write(d.Body)
	given, err := hex.DecodeString(signature)
	if err != nil || !hmac.Equal(given, mac.Sum(nil)) {
		return errWrongSignature
	}
	return nil
}

func (e Endpoint) verifyStandard(d Delivery) error {
	verifier, err := webhooks.NewWebhook(e.Secret)
	if err != nil {
		return err
	}
	switch err := verifier.Verify(d.Body, d.Header); {
	case err == nil:
		return nil
	case errors.Is(err, webhooks.ErrRequiredHeaders):
		return unverified("one of the headers webhook-id, webhook-timestamp and webhook-signature is missing")
	case errors.Is(err, webhooks.ErrInvalidHeaders):
		return unverified("the header webhook-timestamp is not a time in Unix seconds")
	case errors.Is(err, webhooks.ErrMessageTooOld), errors.Is(err, webhooks.ErrMessageTooNew):
		return unverified("the header webhook-timestamp is more than 5 minutes from the server's time: " +
			"check both clocks, and sign each attempt anew")
	default:
		return errWrongSignature
	}
}

func (e Endpoint) verifyToken(d Delivery) error {
	token := access.BearerToken(d.Header.Get("Authorization"))
	if token == "" {
		return unverified("the header Authorization: Bearer SECRET is missing")
	}
	// The hashes have one length, so the comparison does not give away that of the secret.
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(e.Secret))
	if !hmac.Equal(given[:], wanted[:]) {
		return unverified("the bearer token is not the hook's secret")
	}
	return nil
}
