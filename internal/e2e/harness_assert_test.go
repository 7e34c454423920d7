package e2e

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"andon/internal/wait"
)

// waitTimeout is how long a test waits for anything before it fails.
const waitTimeout = 60 * time.Second

// eventually polls until the condition is true. The failure message puts what after "gave up waiting until".
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	if !poll(15*time.Millisecond, condition) {
		t.Fatalf("gave up waiting until %s", what)
	}
}

// poll reports whether the condition becomes true within [waitTimeout].
func poll(interval time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(context.Background(), waitTimeout)
	defer cancel()
	return wait.Until(ctx, interval, func() (bool, error) { return condition(), nil }) == nil
}

// must unwraps a value and an error, and fails the test if the error is set: data := must(os.ReadFile(path))(t). The
// test is passed in a second call because Go allows no other argument beside a call with two results.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		noError(t, err)
		return value
	}
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func wantNotContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Fatalf("%q is in:\n%.1000s", part, text[max(0, i-500):])
		}
	}
}

// object is a JSON object.
type object = map[string]any

func toJSON(value any) string {
	data, _ := json.Marshal(value) // The tests pass only values that can be encoded.
	return string(data)
}
