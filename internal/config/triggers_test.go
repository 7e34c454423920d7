package config

import (
	"reflect"
	"strings"
	"testing"

	"andon/internal/task"
)

const hooksAndTriggers = `hooks:
  Forge: {verify: GitHub, secret_env: FORGE_SECRET}
  billing:
    stream: Orders
    verify: standard
    secret_env: BILLING_SECRET
triggers:
  new-issues:
    streams: [Forge]
    kinds: [issues/opened]
    where: {repository.fullName: shop, issue.pull_request: null, issue.number: [1, 007]}
    card: {title: "Fix: {event.issue.title}", assignee: coder, triage: true, plan: true}
receivers:
  load: {command: [./load], pass_env: [FORGE_*]}
`

func TestHooksAndTriggers(t *testing.T) {
	policy := mustParse(t, hooksAndTriggers).Policy
	hooks := map[string]task.Hook{
		"forge":   {Stream: "forge", Verify: task.VerifyGitHub, SecretEnv: "FORGE_SECRET"},
		"billing": {Stream: "orders", Verify: task.VerifyStandard, SecretEnv: "BILLING_SECRET"},
	}
	if !reflect.DeepEqual(policy.Hooks, hooks) {
		t.Errorf("the hooks are %+v", policy.Hooks)
	}
	trigger := task.Trigger{
		Streams: []string{"forge"},
		Kinds:   []string{"issues/opened"},
		Where:   task.Where{"repository.fullName": {"shop"}, "issue.pull_request": {""}, "issue.number": {"1", "007"}},
		Card: task.Draft{
			Settings: task.Settings{Title: "Fix: {event.issue.title}", Assignee: "coder", Plan: true},
			Status:   task.Triage,
		},
	}
	if got := policy.Triggers["new-issues"]; !reflect.DeepEqual(got, trigger) {
		t.Errorf("the trigger is %+v", got)
	}
}

func TestHookSecretsAreWithheld(t *testing.T) {
	receiver := mustParse(t, hooksAndTriggers).Policy.Receivers["load"]
	env := receiver.Environment([]string{"FORGE_SECRET=made-up", "FORGE_NAME=tea"})
	if !reflect.DeepEqual(env, map[string]string{"FORGE_NAME": "tea"}) {
		t.Errorf("the receiver gets %v", env)
	}
	wantParseError(t, hooksAndTriggers+"profiles: {a: {command: [a], pass_env: [BILLING_SECRET]}}",
		"line 15", "profiles.a.pass_env names BILLING_SECRET, which is a hook's secret")
}

func TestAHookNeedsItsSecretInTheServersEnvironment(t *testing.T) {
	config := mustParse(t, hooksAndTriggers)
	for _, test := range []struct{ forge, billing, want string }{
		{"made-up", "whsec_bWFkZS11cA==\n", ""},
		{" \n", "whsec_bWFkZS11cA==", "line 2: hooks.forge.secret_env: FORGE_SECRET is unset or empty"},
		{"made-up", "", "line 6: hooks.billing.secret_env: BILLING_SECRET is unset or empty"},
		{"made-up", "not base64", "line 6: hooks.billing.secret_env: BILLING_SECRET is not a Standard Webhooks secret"},
	} {
		env := map[string]string{"FORGE_SECRET": test.forge, "BILLING_SECRET": test.billing}
		err := config.CheckHookSecrets(func(name string) string { return env[name] })
		if (err == nil) != (test.want == "") || (err != nil && !strings.HasPrefix(err.Error(), test.want)) {
			t.Errorf("%q gives %v, want %q", env, err, test.want)
		}
	}
}

func TestBadHooksAreRefused(t *testing.T) {
	for hook, want := range map[string]string{
		"a: {secret_env: S}":                 "hooks.a needs verify and secret_env",
		"a: {verify: token}":                 "hooks.a needs verify and secret_env",
		"a:":                                 "hooks.a needs verify and secret_env",
		"a: {verify: none, secret_env: S}":   "use github, standard or token",
		"a: {verify: token, secret_env: $S}": "not the secret itself",
		"a: {verify: token, secret_env: S, stream: System}": "only Andon writes to the stream system",
		"board: {verify: token, secret_env: S}":             "only Andon writes to the stream board",
	} {
		wantParseError(t, "hooks:\n  "+hook, "line 2: ", want)
	}
}

func TestBadTriggersAreRefused(t *testing.T) {
	const card = "card: {title: T}"
	for trigger, want := range map[string]string{
		card:           "triggers.a needs streams and a card with a title",
		"streams: [s]": "triggers.a needs streams and a card with a title",
		"streams: [board], kinds: [done], " + card:  `"done" never occurs on board`,
		"streams: [s], where: {a: {b: c}}, " + card: "put dots in the path",
		"streams: [s], where: {a: []}, " + card:     "no event could match",
		"streams: [s], where: {a..b: c}, " + card:   "is not a path",
		"streams: [s], card: {title: '{event.a'}":   "lacks its closing }",
		"streams: [s], card: {title: '{event}'}":    "is not a path",
	} {
		wantParseError(t, "triggers:\n  a: {"+trigger+"}", "line 2: ", want)
	}
}

func TestEventTextIsAllowedOnlyInTitles(t *testing.T) {
	const start = "triggers:\n  a:\n    streams: [s]\n    card:\n      title: '{event.a}'\n      "
	for _, key := range []string{"body", "assignee", "workspace", "branch", "base", "tenant"} {
		const why = "an event's text may go only in a title"
		wantParseError(t, start+key+": 'x{event.a}'", "line 6: triggers.a.card."+key, why)
		wantParseError(t, start+"steps:\n        one: {"+key+": '{event.a}'}", "line 7: ", why)
	}
	mustParse(t, start+"steps: {one: {title: '{event.b}', body: 'jq .a $ANDON_EVENT_FILE; echo {events}'}}")
	// A schedule has no event, so this is ordinary text there.
	mustParse(t, "schedules: {a: {cron: '@daily', card: {title: T, body: 'print(f\"{event.name}\")'}}}")
}
