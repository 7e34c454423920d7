package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"andon/internal/task"
)

// readSchema reads the schema back from its text, as an editor does.
func readSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	data, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(t *testing.T, schema *jsonschema.Resolved, file string) error {
	t.Helper()
	var content any
	if err := yaml.Unmarshal([]byte(file), &content); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(content)
}

// forEachKey visits every key of the schema. In a path, * stands for a name that the user chooses.
func forEachKey(schema *jsonschema.Schema, path []string, visit func(path []string, key *jsonschema.Schema)) {
	if schema == nil {
		return
	}
	for name, key := range schema.Properties {
		if isRefused := key.Not != nil; !isRefused {
			visit(slices.Concat(path, []string{name}), key)
			forEachKey(key, slices.Concat(path, []string{name}), visit)
		}
	}
	forEachKey(schema.AdditionalProperties, slices.Concat(path, []string{"*"}), visit)
	forEachKey(schema.Items, slices.Concat(path, []string{"*"}), visit)
}

func TestTheSchemaAcceptsTheStarterAndTheDocs(t *testing.T) {
	schema := readSchema(t)
	examples := regexp.MustCompile(`(?m)^(  )?# (\w+:( |$)|  )`).ReplaceAllString(string(Starter), "$1$2")
	if policy := mustParse(t, examples).Policy; len(policy.Profiles) != 3 || len(policy.Triggers) != 1 {
		t.Errorf("the starter's examples are not all in:\n%s", examples)
	}
	files := []string{"", string(Starter), examples, sample, realisticFile}
	for _, block := range yamlBlocksInDocs(t) {
		if !block.isCard() {
			files = append(files, block.text)
		}
	}
	card := "\n      " + strings.ReplaceAll(realisticCard, "\n", "\n      ")
	files = append(files, "schedules:\n  a:\n    cron: '@daily'\n    card:"+card,
		"triggers: {a: {streams: [s], where: {n: [1, true]}, card: {title: A, steps: [{name: b, after: c}]}}}")
	for _, file := range files {
		if err := validate(t, schema, file); err != nil {
			t.Errorf("%v in:\n%s", err, file)
		}
	}
}

func TestTheSchemaAndTheParserRefuseWrongFiles(t *testing.T) {
	schema := readSchema(t)
	files := []string{
		"kanbam: {}",
		"kanban: {failure_limt: 2}",
		"kanban: {failure_limit: many}",
		"kanban: {failure_limit: 1.5}",
		"kanban: {failure_limit: 0}",
		"kanban: {kill_grace_seconds: -1}",
		"kanban: {retention: 90}",
		"server: [a]",
		"profiles: {a: shell}",
		"profiles: {a: {agent: claude, models: small}}",
		"profiles: {a: {agent: copilot}}",
		"profiles: {a: {agent: claude, land: rebase}}",
		"profiles: {a: {agent: claude, sandbox: true}}",
		"profiles: {a: {agent: claude, allow_shell: perhaps}}",
		"profiles: {a: {agent: claude, check: go test}}",
		"profiles: {a: {command: [sh, {body_file}]}}",
		"profiles: {a: {agent: claude, env: [A]}}",
		"profiles: {a: {agent: codex, prices: {input: 2}}}",
		"profiles: {a: {agent: claude, land: pr, forge: {token_env: TOKEN}}}",
		"receivers: {a: {pass_env: [A]}}",
		"hooks: {a: {verify: md5, secret_env: SECRET}}",
		"hooks: {a: {verify: github}}",
		"schedules: {a: {cron: '@daily', card: {body: make}}}",
		"schedules: {a: {cron: '@daily', card: {title: A, priority: high}}}",
		"schedules: {a: {cron: '@daily', card: {title: A, scheduled_at: 2030-01-01}}}",
		"schedules: {a: {cron: '@daily', card: {title: A, steps: {b: {steps: {c: {}}}}}}}",
		"schedules: {a: {cron: '@daily', card: {title: A, steps: [{body: make}]}}}",
		"triggers: {a: {streams: [s], where: {b: {c: d}}, card: {title: A}}}",
	}
	for _, file := range files {
		_, err := Parse([]byte(file), "/data")
		if schemaErr := validate(t, schema, file); err == nil || schemaErr == nil {
			t.Errorf("for %s the parser gives %v, and the schema %v", file, err, schemaErr)
		}
	}
}

func TestEveryKeyHasADescription(t *testing.T) {
	forEachKey(readSchema(t).Schema(), nil, func(path []string, key *jsonschema.Schema) {
		if !strings.HasSuffix(key.Description, ".") {
			t.Errorf("%s needs a sentence from .doc(), and has %q", strings.Join(path, "."), key.Description)
		}
	})
}

func TestADefaultInTheSchemaIsWhatLeavingTheKeyOutGives(t *testing.T) {
	files := map[string]string{"kanban": "kanban: {%s}", "profiles.*": "profiles: {a: {agent: claude, %s}}"}
	checked := 0
	forEachKey(readSchema(t).Schema(), nil, func(path []string, key *jsonschema.Schema) {
		file, name := files[strings.Join(path[:len(path)-1], ".")], path[len(path)-1]
		if file == "" || key.Default == nil {
			return
		}
		checked++
		given := mustParse(t, fmt.Sprintf(file, name+": "+string(key.Default)))
		given.Policy.FailureLimit.Source = task.FromDefault
		left := mustParse(t, fmt.Sprintf(file, ""))
		// A profile with no workspace gets a scratch folder only when a card starts.
		card := task.Task{Settings: task.Settings{Assignee: "a"}}
		if name == "workspace" && given.Policy.WorkspaceOf(card) == left.Policy.WorkspaceOf(card) {
			return
		}
		if !reflect.DeepEqual(given, left) {
			t.Errorf("%s is not the default of %s", key.Default, name)
		}
	})
	if checked < 15 {
		t.Errorf("only %d keys have a default", checked)
	}
}
