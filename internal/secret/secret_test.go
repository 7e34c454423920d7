package secret

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWhichVariablesAreSecret(t *testing.T) {
	rules := Rules{Always: []string{"PIN"}, Never: []string{"SORT_KEY", "SAMPLE_URL"}}
	for pair, want := range map[string]Set{
		"API_KEY=12345678":            {"12345678"},
		"API_KEY=12345678\n":          {"12345678"},
		"db_password=long-password":   {"long-password"},
		"DB_PASS=hunter2":             {"hunter2"},
		"MYSQL_PWD=hunter2":           {"hunter2"},
		"SSHPASS=hunter2":             {"hunter2"},
		"GPG_PASSPHRASE=two words":    {"two words"},
		"GITHUB_PAT=ghp_0123456789":   {"ghp_0123456789"},
		"CHAT_WEBHOOK=https://chat/x": {"https://chat/x"},
		"PIN=246810":                  {"246810"},

		"DATABASE_URL=postgres://app:hunter2@db/shop":            {"hunter2"},
		"DATABASE_URL=postgres://app:p%40ss%2Fword@db/shop":      {"p%40ss%2Fword", "p@ss/word"},
		"DATABASE_URL=postgres://app:p@ss/w#rd@db/shop":          {"p@ss/w#rd"},
		"DATABASE_URL=postgres://postgres:postgres@db/shop":      {"postgres:postgres"},
		"DATABASE_URL=postgres://app:1234@db/shop":               {"app:1234"},
		"DATABASE_URL=postgres://app:password@db/shop":           {"app:password"},
		"DATABASE_URL=postgres://app:Xk9,mQ2v@db/shop":           {"Xk9,mQ2v"},
		"DATABASE_URL=postgres://app@server:hunter2@db/shop":     {"hunter2"},
		"DATABASE_URL=postgres://app:hunter2@db/a?name=me@box":   {"hunter2"},
		"JDBC=jdbc:oracle:thin:scott/hunter2@db":                 {"hunter2"},
		"REDIS_URL=redis://:hunter2@cache:6379":                  {"hunter2"},
		"BROKERS=amqp://a:first-one@x,amqp://b:second-one@y":     {"second-one", "first-one"},
		"DSN=app:hunter2@tcp(db:3306)/shop":                      {"hunter2"},
		"DSN=host=db password='two words' user=app":              {"two words"},
		"JDBC=jdbc:mysql://db/shop?password=hunter2&ssl=true":    {"hunter2"},
		"REMOTE=https://ghp_01234567890123456789@forge/shop.git": {"ghp_01234567890123456789"},

		"TOKEN=short":                            nil,
		"DB_PASS=root":                           nil,
		"DB_PASS=postgres":                       nil,
		"URL=http://localhost:8080/me@a.example": nil,
		"HOME=/home/someone":                     nil,
		"PWD=/home/someone":                      nil,
		"SSH_AUTH_SOCK=/run/agent.sock":          nil,
		"GIT_ASKPASS=/usr/bin/ask":               nil,
		"GIT_AUTHOR_NAME=Build robot":            nil,
		"REMOTE=ssh://git@forge:2222/shop":       nil,
		"SORT_KEY=customer_id":                   nil,
		"SAMPLE_URL=https://a:example@b/c/":      nil,
	} {
		got := rules.FromEnv([]string{pair})
		if !slices.Equal(got, want) {
			t.Errorf("%q has the secrets %q, want %q", pair, got, want)
		}
		for _, value := range got {
			if name := rules.VariableOf([]string{"A=b", pair}, value); !strings.HasPrefix(pair, name+"=") {
				t.Errorf("%q is said to come from %q", value, name)
			}
		}
	}
}

func TestASecretIsMaskedThroughColourCodes(t *testing.T) {
	const coloured = "key=\x1b[01;31m\x1b[Ksk-\x1b[m\x1b[K0123456789 and \x1b[1msk-0123\x1b[0m"
	const want = "key=\x1b[01;31m\x1b[K[masked] and \x1b[1msk-0123\x1b[0m"
	for size := 1; size <= len(coloured); size++ {
		var out strings.Builder
		w := NewSet("sk-0123456789").Writer(&out)
		for part := range slices.Chunk([]byte(coloured), size) {
			_, _ = w.Write(part)
		}
		if err := w.Flush(); err != nil || out.String() != want {
			t.Fatalf("in parts of %d bytes it is %q, %v", size, &out, err)
		}
	}
}

func TestASecretIsFoundAnywhereInAStream(t *testing.T) {
	set := NewSet("a-longer-secret", "hunter2hunter2")
	for offset := 256<<10 - 16; offset <= 256<<10; offset++ {
		got, err := set.FindIn(strings.NewReader(strings.Repeat("x", offset) + "hunter2hunter2"))
		if got != "hunter2hunter2" || err != nil {
			t.Errorf("at %d it found %q, %v", offset, got, err)
		}
	}
	if got, err := set.FindIn(strings.NewReader("hunter2hunter")); got != "" || err != nil {
		t.Errorf("it found %q, %v", got, err)
	}
}

func TestTheLongerOfTwoSecretsIsMaskedWhole(t *testing.T) {
	set := NewSet("abcdefgh", "abcdefgh-more")
	if got := set.Mask("1 abcdefgh-more 2 abcdefgh-mo"); got != "1 [masked] 2 [masked]-mo" {
		t.Errorf("got %q", got)
	}
}

func TestAStreamIsMaskedAlikeHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[xy]{8,12}`), 1, 3).Draw(t, "secrets")
		set := NewSet(slices.Clone(values)...)
		piece := rapid.OneOf(rapid.SampledFrom(values), rapid.StringMatching(`([xy ]|\x1b\[1?m){0,12}`))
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
