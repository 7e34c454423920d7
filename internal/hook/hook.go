// Package hook verifies what another program sends to a hook, and turns it into an event.
package hook

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"unicode/utf8"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"andon/internal/fault"
	"andon/internal/limit"
	"andon/internal/secret"
	"andon/internal/stream"
	"andon/internal/task"
)

// Endpoint is a hook with its secret.
type Endpoint struct {
	Name   string
	Verify task.Verification
	Secret string
}

// Delivery is one request to a hook.
type Delivery struct {
	Header http.Header
	Body   []byte
}

// Accept verifies a delivery, and returns its event. The repeats of a delivery get the same idempotency key.
// An error quotes nothing of an unverified delivery, so a stranger cannot put words on the dashboard.
func (e Endpoint) Accept(d Delivery) (stream.Draft, error) {
	if err := e.verify(d); err != nil {
		return stream.Draft{}, err
	}
	if err := limit.CheckNesting("the body", d.Body); err != nil {
		return stream.Draft{}, err
	}
	if !json.Valid(d.Body) {
		return stream.Draft{}, fault.New(fault.Invalid,
			"the body is not JSON: set the sender's content type to application/json")
	}
	if !utf8.Valid(d.Body) {
		return stream.Draft{}, fault.New(fault.Invalid, "the body is not UTF-8 text")
	}
	// Some senders repeat the secret in the body, which viewers and workers can read.
	payload := secret.NewSet(e.Secret).MaskJSON(d.Body)
	return stream.Draft{Kind: e.kindOf(d.Header, payload), Payload: payload, IdempotencyKey: e.keyOf(d)}, nil
}

func (e Endpoint) kindOf(header http.Header, payload json.RawMessage) string {
	if event := header.Get("X-GitHub-Event"); event != "" && e.Verify == task.VerifyGitHub {
		if action := stringField(payload, "action"); action != "" {
			event += "/" + action
		}
		return stream.ValidKind(event)
	}
	if kind := stringField(payload, "type"); kind != "" {
		return stream.ValidKind(kind)
	}
	return e.Name
}

// stringField returns "" unless the payload is an object that has a string under the key.
func stringField(payload json.RawMessage, key string) string {
	var fields map[string]json.RawMessage
	var value string
	_ = json.Unmarshal(payload, &fields)
	_ = json.Unmarshal(fields[key], &value)
	return value
}

// keyOf identifies a delivery only by what has been verified. It returns "" for one that has no identity.
func (e Endpoint) keyOf(d Delivery) string {
	var identity string
	switch e.Verify {
	case task.VerifyGitHub:
		// The signature covers no header, so whoever has seen a delivery could send it again under another id.
		identity = string(d.Body)
	case task.VerifyStandard:
		identity = d.Header.Get(webhooks.HeaderWebhookID)
	case task.VerifyToken:
		identity = d.Header.Get("Idempotency-Key")
	}
	if identity == "" {
		return ""
	}
	return fmt.Sprintf("hook:%s:%x", e.Name, sha256.Sum256([]byte(identity)))
}
