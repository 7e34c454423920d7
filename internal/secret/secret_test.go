package secret

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhichVariablesAreSecret(t *testing.T) {
	got := FromEnv([]string{
		"API_KEY=12345678", "db_password=long-password", "TOKEN=short", "HOME=/home/someone", "DSN=postgres://x",
	}, []string{"DSN"})
	if want := (Set{"long-password", "postgres://x", "12345678"}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheLongerOfTwoSecretsIsMaskedWhole(t *testing.T) {
	set := FromEnv([]string{"A_KEY=abcdefgh", "B_KEY=abcdefgh-more"}, nil)
	if got := set.Mask("1 abcdefgh-more 2 abcdefgh-mo"); got != "1 [masked] 2 [masked]-mo" {
		t.Errorf("got %q", got)
	}
}

func TestAStreamIsMaskedAlikeHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[xy]{8,12}`), 1, 3).Draw(t, "secrets")
		var env []string
		for _, value := range values {
			env = append(env, "KEY="+value)
		}
		set := FromEnv(env, nil)
		piece := rapid.OneOf(rapid.SampledFrom(values), rapid.StringMatching(`[xy ]{0,9}`))
		whole := strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")

		var out strings.Builder
		w := set.Writer(&out)
		for rest := whole; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "write")
			_, _ = w.Write([]byte(rest[:n]))
			rest = rest[n:]
		}
		if err := w.Flush(); err != nil || out.String() != set.Mask(whole) {
			t.Fatalf("got %q, %v; want %q", out.String(), err, set.Mask(whole))
		}
		if slices.ContainsFunc(values, func(value string) bool { return strings.Contains(out.String(), value) }) {
			t.Fatalf("a secret shows in %q", out.String())
		}
	})
}

func TestJSONStaysJSON(t *testing.T) {
	set := Set{`pa"ss/word`, "12345678"}
	got := set.MaskJSON(json.RawMessage(`{"z": "is pa\"ss\/word!", "pin": 12345678, "a": [1.10, true, null]}`))
	if want := `{"z": "is [masked]!", "pin": "[masked]", "a": [1.10, true, null]}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
