package hook

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"andon/internal/fault"
	"andon/internal/stream"
	"andon/internal/task"
)

const (
	testSecret  = "whsec_bWFkZS11cC1zZWNyZXQ="
	otherSecret = "whsec_YW5vdGhlci1zZWNyZXQ="
)

// sent is a delivery, with the way in which its hook verifies it.
type sent struct {
	verify task.Verification
	Delivery
}

func (s sent) with(header, value string) sent {
	s.Header = s.Header.Clone()
	s.Header.Set(header, value)
	return s
}

func (s sent) withBody(body string) sent {
	s.Body = []byte(body)
	return s
}

func (s sent) accept() (stream.Draft, error) {
	return Endpoint{Name: "forge", Verify: s.verify, Secret: testSecret}.Accept(s.Delivery)
}

func (s sent) mustAccept(t *testing.T) stream.Draft {
	t.Helper()
	event, err := s.accept()
	if err != nil {
		t.Fatalf("%s is refused: %v", s.Body, err)
	}
	return event
}

func unsigned(verify task.Verification, body string) sent {
	return sent{verify, Delivery{Header: http.Header{}, Body: []byte(body)}}
}

func fromGitHub(secret, body string) sent {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return unsigned(task.VerifyGitHub, body).with("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
}

func fromStandard(t *testing.T, secret, id string, age time.Duration) sent {
	const body = `{"type": "invoice.paid"}`
	at := time.Now().Add(-age)
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		t.Fatal(err)
	}
	signature, err := signer.Sign(id, at, []byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return unsigned(task.VerifyStandard, body).
		with("webhook-id", id).with("webhook-timestamp", fmt.Sprint(at.Unix())).with("webhook-signature", signature)
}

func withToken(secret, body string) sent {
	return unsigned(task.VerifyToken, body).with("Authorization", "Bearer "+secret)
}

func TestUnverifiedDeliveriesAreRefusedWithTheirCause(t *testing.T) {
	standard := fromStandard(t, testSecret, "msg_1", 0)
	for i, test := range []struct {
		sent
		want string
	}{
		{unsigned(task.VerifyGitHub, "{}"), "has no signature"},
		{fromGitHub(otherSecret, "{}"), "the signature is wrong"},
		{fromGitHub(testSecret, "{}").withBody("{} "), "the signature is wrong"},
		{fromGitHub(testSecret, "{}").with("X-Hub-Signature-256", "sha256=STRANGER"), "the signature is wrong"},
		{unsigned(task.VerifyGitHub, "{}").with("Authorization", "Bearer "+testSecret), "has no signature"},
		{unsigned(task.VerifyStandard, "{}"), "is missing"},
		{fromStandard(t, otherSecret, "msg_1", 0), "the signature is wrong"},
		{standard.withBody("{}"), "the signature is wrong"},
		{standard.with("webhook-id", "STRANGER"), "the signature is wrong"},
		{standard.with("webhook-timestamp", "STRANGER"), "not a time"},
		{fromStandard(t, testSecret, "msg_1", 6*time.Minute), "more than 5 minutes"},
		{fromStandard(t, testSecret, "msg_1", -6*time.Minute), "more than 5 minutes"},
		{unsigned(task.VerifyToken, "{}"), "is missing"},
		{withToken(testSecret+"STRANGER", "{}"), "not the hook's secret"},
	} {
		_, err := test.accept()
		if fault.CodeOf(err) != fault.Unauthorized || !strings.Contains(err.Error(), test.want) ||
			strings.Contains(err.Error(), "STRANGER") {
			t.Errorf("delivery %d gives %v, want %q", i, err, test.want)
		}
	}
}

func TestAVerifiedBodyMustBeJSON(t *testing.T) {
	for body, want := range map[string]string{
		"":               "not JSON",
		"payload=%7B%7D": "content type to application/json",
		strings.Repeat("[", 100) + strings.Repeat("]", 100): "nested deeper",
	} {
		if _, err := fromGitHub(testSecret, body).accept(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", body, err, want)
		}
	}
}

func TestKinds(t *testing.T) {
	github := func(event, body string) sent { return fromGitHub(testSecret, body).with("X-GitHub-Event", event) }
	for want, s := range map[string]sent{
		"issues/opened":          github("issues", `{"action": "opened", "type": "other"}`),
		"push":                   github("push", `{"action": 7}`),
		"invoice.paid":           fromStandard(t, testSecret, "msg_1", 4*time.Minute),
		"Disk_full_":             withToken(testSecret, `{"type": "Disk full *"}`).with("X-GitHub-Event", "push"),
		"forge":                  withToken(testSecret, `[{"type": "a"}]`),
		strings.Repeat("k", 200): withToken(testSecret, `{"type": "`+strings.Repeat("k", 300)+`"}`),
	} {
		event := s.mustAccept(t)
		if _, _, err := stream.CleanAppend("forge", []stream.Draft{event}); err != nil || event.Kind != want {
			t.Errorf("the kind is %q, want %q: %v", event.Kind, want, err)
		}
	}
}

func TestRepeatsHaveTheSameKey(t *testing.T) {
	github := fromGitHub(testSecret, `{"n": 1}`).with("X-GitHub-Delivery", "1")
	standard := fromStandard(t, testSecret, "msg_1", time.Minute)
	token := withToken(testSecret, "{}").with("Idempotency-Key", "1")
	for _, test := range []struct{ first, repeat, other sent }{
		{
			github,
			github.with("X-GitHub-Delivery", "2").with("X-GitHub-Event", "issues"),
			fromGitHub(testSecret, `{"n": 2}`).with("X-GitHub-Delivery", "1"),
		},
		{standard, fromStandard(t, testSecret, "msg_1", 0), fromStandard(t, testSecret, "msg_2", time.Minute)},
		{token, token, token.with("Idempotency-Key", "2")},
	} {
		key := test.first.mustAccept(t).IdempotencyKey
		if test.repeat.mustAccept(t).IdempotencyKey != key || test.other.mustAccept(t).IdempotencyKey == key {
			t.Errorf("%s does not tell a repeat from another delivery", test.first.verify)
		}
	}
	if key := withToken(testSecret, "{}").mustAccept(t).IdempotencyKey; key != "" {
		t.Errorf("a heartbeat with no Idempotency-Key gets the key %q, so the next one would be dropped", key)
	}
}

func TestTheSecretIsMaskedInThePayload(t *testing.T) {
	event := fromGitHub(testSecret, `{"secret": "`+testSecret+`", "n": 1.10}`).mustAccept(t)
	if got := string(event.Payload); got != `{"secret": "[masked]", "n": 1.10}` {
		t.Errorf("the payload is %s", got)
	}
}
